import json
import logging
import os
import sys
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple
from unittest.mock import patch

import pytest

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "fixtures"


@pytest.fixture(scope="session")
def data_dir():
    if "SPAN_ASTE_DATA" not in os.environ:
        pytest.skip("set SPAN_ASTE_DATA to the folder of public data sets")
    return Path(os.environ["SPAN_ASTE_DATA"])


@pytest.fixture(scope="session")
def fixtures():
    return FIXTURES


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """A random BERT small enough to train in seconds, with a vocabulary from the fixtures."""
    import torch
    from tokenizers import BertWordPieceTokenizer
    from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

    lines = (FIXTURES / "reviews/train.jsonl").read_text().splitlines()
    words = {word for line in lines for word in json.loads(line)["text"].lower().split()}
    letters = [chr(code) for code in range(33, 127) if not chr(code).isupper()]
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters]
    pieces += [f"##{letter}" for letter in letters]
    pieces += sorted({word.strip(".,!?") for word in words} - set(pieces))
    tokenizer = BertWordPieceTokenizer({piece: index for index, piece in enumerate(pieces)})
    folder = tmp_path_factory.mktemp("encoder")
    tokenizer.save(str(folder / "tokenizer.json"))
    fast = PreTrainedTokenizerFast(tokenizer_file=str(folder / "tokenizer.json"), unk_token="[UNK]")
    fast.save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=len(pieces), num_hidden_layers=1, **sizes)).save_pretrained(
        folder
    )
    return folder


def call_allennlp(*arguments):
    """Run the command in this process, which saves seconds of imports. Gives its exit status."""
    from allennlp.commands import main

    root = logging.getLogger()
    handlers, level, hook = root.handlers[:], root.level, sys.excepthook
    try:
        with patch.object(sys, "argv", ["allennlp", *map(str, arguments)]):
            main()
    except SystemExit as stop:
        return stop.code
    finally:
        root.handlers[:], sys.excepthook = handlers, hook
        root.setLevel(level)
    return 0


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def span_aste(capsys, monkeypatch, tmp_path):
    """Runs the command in this process, from an empty folder."""
    from span_aste_allennlp.cli import main

    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        status = 0
        try:
            main([str(argument) for argument in arguments])
        except SystemExit as ending:
            status = ending.code
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture
def allennlp(capsys):
    def run(*arguments):
        capsys.readouterr()
        status = call_allennlp(*arguments)
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return run


@pytest.fixture(scope="session")
def train_arguments(tiny_encoder):
    """The arguments of `allennlp train` for a tiny model."""

    def arguments(run, data, overrides=None, config="quickstart"):
        settings = {
            "train_data_path": data,
            "validation_data_path": data,
            "model.precision": "float32",
            "trainer.num_epochs": 1,
            "trainer.optimizer.encoder_lr": 3e-3,
            "trainer.optimizer.lr": 3e-3,
        }
        if config in ("quickstart", "bert", "accurate", "sarcasm"):
            settings["model.encoder.model_name"] = tiny_encoder
        changes = json.dumps(settings | (overrides or {}), default=str)
        return ["train", ROOT / f"training_configs/{config}.jsonnet", "-s", run, "-o", changes]

    return arguments


@pytest.fixture(scope="session")
def learned(tmp_path_factory):
    """The sentences that the `archive` model has learned by heart."""
    path = tmp_path_factory.mktemp("data") / "learned.jsonl"
    path.write_text("".join((FIXTURES / "reviews/train.jsonl").read_text().splitlines(True)[:24]))
    return path


@pytest.fixture(scope="session")
def archive(tmp_path_factory, train_arguments, learned):
    run = tmp_path_factory.mktemp("run")
    settings = {
        "trainer.num_epochs": 60,
        "trainer.checkpointer": None,
        "validation_data_path": None,
    }
    assert call_allennlp(*train_arguments(run, learned, settings)) == 0
    return run / "model.tar.gz"


@pytest.fixture(scope="session")
def extractor(archive):
    from span_aste_allennlp import Extractor

    return Extractor.load(archive)
