import json
import shutil
import subprocess
import sys

import pytest
import torch

from span_aste_allennlp import Extractor
from span_aste_allennlp.plugin.configs import read_config
from span_aste_allennlp.plugin.training.train_model import Summary

BY_HEART = {"trainer.num_epochs": 50, "trainer.checkpointer": None, "validation_data_path": None}


def span(text, phrase):
    return phrase and {"start": text.index(phrase), "end": text.index(phrase) + len(phrase)}


def write_records(path, *rows):
    with path.open("w") as stream:
        for text, *triplets in rows:
            listed = [
                {"target": span(text, target), "opinion": span(text, opinion), "sentiment": label}
                for target, opinion, label in triplets
            ]
            print(json.dumps({"text": text, "triplets": listed}), file=stream)
    return path


def test_the_model_learns_its_data_and_evaluate_agrees_with_score(
    allennlp, archive, learned, tmp_path
):
    from span_aste_allennlp.cli import main

    predicted = tmp_path / "predicted.jsonl"
    result = allennlp("evaluate", archive, learned, "--predictions-output-file", predicted)
    metrics = json.loads(result.out)
    assert min(metrics["aste_f1"], metrics["ate_f1"], metrics["ote_f1"]) > 0.9
    assert allennlp("predict", archive, learned).out == predicted.read_text()
    command = [sys.executable, "-m", main.__module__, "score", learned, predicted]
    del metrics["pruning_recall"]
    assert json.loads(subprocess.check_output(command)) == metrics


def test_dev_metrics_in_training_are_those_of_evaluate(
    allennlp, train_arguments, archive, fixtures, tmp_path
):
    dev = fixtures / "reviews/train.jsonl"
    settings = {
        "model.continue_from": archive,
        "dataset_reader.max_words": 8,
        "data_loader.batch_size": 64,
    }
    assert allennlp(*train_arguments(tmp_path, dev, settings)).status == 0
    in_training = json.loads((tmp_path / "metrics.json").read_text())
    metrics = json.loads(allennlp("evaluate", tmp_path / "model.tar.gz", dev).out)
    assert metrics["aste_gold"] == 459
    assert metrics["aste_correct"] > 0
    assert {name: in_training[f"validation_{name}"] for name in metrics} == metrics


def test_implicit_targets_and_own_labels_are_learned(allennlp, train_arguments, tmp_path):
    rows = [
        ("Really cheap", (None, "cheap", "price")),
        ("The room was dirty", ("room", "dirty", "hygiene")),
        ("We came on Monday",),
    ]
    data = write_records(tmp_path / "data.jsonl", *rows)
    settings = {**BY_HEART, "dataset_reader.sentiments": ["price", "unused", "hygiene"]}
    assert allennlp(*train_arguments(tmp_path / "run", data, settings)).status == 0
    records = Extractor.load(tmp_path / "run/model.tar.gz").extract(row[0] for row in rows)
    assert [
        [
            (t["target"] and t["target"]["text"], t["opinion"]["text"], t["sentiment"])
            for t in r["triplets"]
        ]
        for r in records
    ] == [list(row[1:]) for row in rows]


def test_wide_gold_is_reported_and_missed(allennlp, train_arguments, tmp_path):
    row = ("The old red wine list was good", ("old red wine list", "good", "positive"))
    data = write_records(tmp_path / "data.jsonl", row)
    result = allennlp(*train_arguments(tmp_path / "run", data, {"model.max_span_width": 3}))
    assert "1 gold spans in the training data are wider than model.max_span_width (3" in result.err
    metrics = json.loads(allennlp("evaluate", tmp_path / "run/model.tar.gz", data).out)
    assert (metrics["aste_gold"], metrics["aste_recall"], metrics["pruning_recall"]) == (1, 0, 0)


@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
@pytest.mark.parametrize("half_written", [None, "model_state_e2_b0.th", "training_state_e2_b0.th"])
def test_recover_continues_a_killed_run(
    allennlp, train_arguments, learned, tmp_path, monkeypatch, half_written, precision
):
    def interrupt(self, trainer, metrics, epoch, **_):
        if epoch == 2:
            raise KeyboardInterrupt

    arguments = train_arguments(
        tmp_path, learned, {"trainer.num_epochs": 4, "model.precision": precision}
    )
    with monkeypatch.context() as patch:
        patch.setattr(Summary, "on_epoch", interrupt)
        assert allennlp(*arguments).status == 130
    if half_written:
        start = (tmp_path / half_written).read_bytes()[:5000]
        (tmp_path / half_written).unlink()  # best.th may be a link to it
        (tmp_path / half_written).write_bytes(start)
    result = allennlp(*arguments, "--recover")
    assert result.status == 0
    epochs = [line[:9] for line in result.err.splitlines() if line.startswith("epoch")]
    assert epochs == ["epoch 2/4", "epoch 3/4", "epoch 4/4"][0 if half_written else 1 :]
    state = torch.load(tmp_path / "training_state_e4_b0.th")
    assert state["optimizer"]["state"][0]["step"] == 4 * 3


def test_a_numpy_metric_leaves_checkpoints_loadable(
    allennlp, train_arguments, learned, tmp_path, monkeypatch
):
    import numpy as np

    target = "span_aste_allennlp.plugin.models.segments.SegmentModel.get_metrics"
    monkeypatch.setattr(target, lambda self, reset: {"aste_f1": np.float32(0.5)})
    assert allennlp(*train_arguments(tmp_path, learned)).status == 0
    assert torch.load(tmp_path / "training_state_e1_b0.th")["metric_tracker"]["best_so_far"] == 0.5


def test_continuing_keeps_what_was_learned_and_needs_neither_source_later(
    allennlp, train_arguments, archive, learned, tmp_path
):
    source = shutil.copy(archive, tmp_path)
    data = write_records(tmp_path / "new.jsonl", ("A fine hinge", ("hinge", "fine", "positive")))
    settings = {"model.continue_from": source, "model.encoder.model_name": "no/such-model"}
    assert allennlp(*train_arguments(tmp_path / "run", data, settings)).status == 0
    (tmp_path / "model.tar.gz").unlink()
    assert (
        json.loads(allennlp("evaluate", tmp_path / "run/model.tar.gz", learned).out)["aste_f1"]
        > 0.8
    )

    result = allennlp(
        *train_arguments(tmp_path / "other", data, {"model.continue_from": archive}, "bert")
    )
    assert "continue with the config that trained it" in result.err


def test_bilstm_knows_the_files_vectors_but_not_dev_words(allennlp, train_arguments, tmp_path):
    vectors = tmp_path / "vectors.txt"
    vectors.write_text("3 2\nsoup 1 2\n. . . 7 7\nbroth 3 4\nBroth 5 6\n")
    train = write_records(tmp_path / "train.jsonl", ("Good soup", ("soup", "Good", "positive")))
    dev = write_records(tmp_path / "dev.jsonl", ("Bad stew", ("stew", "Bad", "negative")))
    settings = {"model.encoder.vectors_file": vectors, "validation_data_path": dev}
    assert allennlp(*train_arguments(tmp_path / "run", train, settings, "bilstm")).status == 0
    vectors.unlink()
    from span_aste_allennlp.plugin.predictors.loading import load_predictor

    encoder = load_predictor(tmp_path / "run/model.tar.gz")._model.network.encoder
    (broth,), (stew,) = encoder.splitter.split(["BROTH", "stew"])
    assert encoder.fixed_vectors[broth].tolist() == [3, 4]
    assert stew == encoder.splitter.unknown_id


@pytest.mark.parametrize(
    ("files", "settings", "words"),
    [(2, {}, False), (1, {}, True), (1, {"filter_leaks": True}, False)],
)
def test_pooled_files_lose_dev_sentences(
    allennlp, train_arguments, tmp_path, files, settings, words
):
    train = write_records(tmp_path / "train.jsonl", ("We ate.",), ("It rained. THE STEW CAME!",))
    dev = write_records(tmp_path / "dev.jsonl", ("The stew came.",))
    arguments = train_arguments(
        tmp_path / "run", [train] * files, {"validation_data_path": dev, **settings}
    )
    assert allennlp(*arguments, "--dry-run").status == 0
    assert ("stew" in (tmp_path / "run/vocabulary/tokens.txt").read_text()) is words


def test_the_bilstm_has_the_papers_layers(allennlp, train_arguments, learned, tmp_path):
    settings = {"model.encoder.vectors_file": None}
    assert allennlp(*train_arguments(tmp_path, learned, settings, "bilstm")).status == 0
    weights = torch.load(tmp_path / "best.th")
    lstm, span = 2 * 4 * 300 * (300 + 300 + 2), 2 * 600 + 20
    mention = (span + 1) * 150 + 151 * 150 + 151 * 3
    triplet = (2 * span + 128 + 1) * 150 + 151 * 150 + 151 * 4
    count = sum(value.numel() for name, value in weights.items() if "vectors" not in name)
    assert count == lstm + mention + triplet + 10 * (20 + 128) == 2_061_137


OWN_PART = """
from span_aste_allennlp.modules.layers import pick
from span_aste_allennlp.modules.spans import Spans
from span_aste_allennlp.plugin.parts import SpanRepresentation


@SpanRepresentation.register("last_word")
class LastWord(Spans, SpanRepresentation):
    def __init__(self, input_dim: int):
        super().__init__(input_dim, width_dim=20)

    def content(self, words, rows, first, last):
        return pick(words, rows, last)
"""


def test_a_part_written_for_the_first_release_can_be_swapped_in(
    allennlp, train_arguments, learned, tmp_path, monkeypatch
):
    (tmp_path / "my_module.py").write_text(OWN_PART, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    arguments = train_arguments(
        "run", learned, {"model.span_representation": {"type": "last_word"}}
    )
    assert allennlp(*arguments, "--include-package", "my_module").status == 0
    assert torch.load("run/best.th")["network.mention.first.weight"].shape == (256, 32 + 20)


@pytest.mark.parametrize("kind", ["roberta", "modernbert", "distilbert"])
def test_other_encoders_train_and_load_with_fewer_layers(
    allennlp, train_arguments, tiny_encoder, learned, tmp_path, kind
):
    from transformers import AutoConfig, AutoModel

    folder = shutil.copytree(tiny_encoder, tmp_path / "encoder")
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_attention_heads": 2, "num_hidden_layers": 3}
    config = AutoConfig.for_model(kind, vocab_size=2000, pad_token_id=0, **sizes)
    AutoModel.from_config(config).save_pretrained(folder)
    settings = {"model.encoder.model_name": folder, "model.encoder.layers": 2, "model.pruner.z": 4}
    assert allennlp(*train_arguments(tmp_path / "run", learned, settings)).status == 0
    shutil.rmtree(folder)
    assert AutoConfig.from_pretrained(tmp_path / "run/encoder").num_hidden_layers == 2
    in_training = json.loads((tmp_path / "run/metrics.json").read_text())
    metrics = json.loads(allennlp("evaluate", tmp_path / "run/model.tar.gz", learned).out)
    assert {name: in_training[f"validation_{name}"] for name in metrics} == metrics


def test_a_frozen_share_is_the_lowest_layers(tiny_encoder, tmp_path):
    from transformers import AutoConfig, AutoModel

    from span_aste_allennlp.plugin.encoders import TransformerEncoder

    folder = shutil.copytree(tiny_encoder, tmp_path / "encoder")
    AutoModel.from_config(AutoConfig.from_pretrained(folder, num_hidden_layers=4)).save_pretrained(
        folder
    )
    parameters = TransformerEncoder(str(folder), frozen_share=0.5).transformer.named_parameters()
    trained = {name[:15] for name, parameter in parameters if parameter.requires_grad}
    assert trained == {"encoder.layer.2", "encoder.layer.3"}


def test_a_nested_override_changes_only_what_it_names(fixtures):
    path = str(fixtures.parent / "training_configs/bert.jsonnet")
    config = read_config(
        path, "{trainer: {num_epochs: 1}, model: {encoder: {type: 'bilstm'}}}"
    ).params
    assert (config["trainer"]["num_epochs"], config["trainer"]["validation_metric"]) == (
        1,
        "+aste_f1",
    )
    assert config["model"]["encoder"] == {"type": "bilstm"}


def test_two_processes_count_what_one_does(allennlp, train_arguments, archive, learned, tmp_path):
    data = tmp_path / "odd.jsonl"
    data.write_text("".join(learned.read_text().splitlines(True)[:17]))
    settings = {
        "distributed": {"cuda_devices": [-1, -1]},
        "model.continue_from": archive,
        "data_loader.batch_size": 4,
        "validation_data_loader.batch_size": 4,
    }
    # It recovers a run that was killed before its vocabulary was written.
    arguments = train_arguments(tmp_path / "run", data, settings)
    (tmp_path / "run/vocabulary").mkdir(parents=True)
    read_config(str(arguments[1]), arguments[-1]).to_file(tmp_path / "run/config.json")
    assert allennlp(*arguments, "--recover").status == 0
    together = json.loads((tmp_path / "run/metrics.json").read_text())
    alone = json.loads(allennlp("evaluate", tmp_path / "run/model.tar.gz", data).out)
    assert alone["aste_gold"] == sum(len(json.loads(line)["triplets"]) for line in data.open())
    assert alone["aste_correct"] > 0
    assert {name: together[f"validation_{name}"] for name in alone} == alone
