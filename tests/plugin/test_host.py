"""AllenNLP itself, as the build prepares it."""

import importlib
import json
import os
import pkgutil
import subprocess
import sys

import allennlp
import pytest
import torch
from allennlp.common import cached_transformers
from allennlp.data import Vocabulary
from allennlp.data.token_indexers import PretrainedTransformerIndexer
from allennlp.data.tokenizers import PretrainedTransformerTokenizer

from host.edits import Edit
from host.prepare import NOTICE, apply


def test_every_shipped_module_imports():
    names = [module.name for module in pkgutil.walk_packages(allennlp.__path__, "allennlp.")]
    assert len([importlib.import_module(name) for name in names if "__main__" not in name]) > 200


def test_an_edit_must_match_as_often_as_expected(tmp_path):
    (tmp_path / "a.py").write_text("x = [1,\n2]\nx = 3\n")
    with pytest.raises(RuntimeError, match="matched 2 times, not 1"):
        apply(Edit("a.py", "x = ", "y = "), tmp_path)
    apply(Edit("a.py", "[…]", "0"), tmp_path)
    assert (tmp_path / "a.py").read_text() == NOTICE + "x = 0\nx = 3\n"


def test_stock_allennlp_on_top_is_noticed(tmp_path):
    (tmp_path / "allennlp").mkdir()
    (tmp_path / "allennlp/__init__.py").write_text("import spacy")
    command = [sys.executable, "-c", "import span_aste_allennlp.plugin"]
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    assert b"pip uninstall" in subprocess.run(command, env=environment, capture_output=True).stderr


def test_a_transformer_built_without_weights_is_not_cached(tiny_encoder):
    blank = cached_transformers.get(str(tiny_encoder), False, load_weights=False)
    loaded = cached_transformers.get(str(tiny_encoder), False)
    assert not torch.equal(*(model.get_input_embeddings().weight for model in (blank, loaded)))


def test_the_stock_transformer_indexer_works(tiny_encoder):
    tokens = PretrainedTransformerTokenizer(str(tiny_encoder)).tokenize("the food")
    assert [token.text for token in tokens] == ["[CLS]", "the", "food", "[SEP]"]
    indexer = PretrainedTransformerIndexer(str(tiny_encoder), max_length=3)
    the, food = tokens[1].text_id, tokens[2].text_id
    assert indexer.tokens_to_indices(tokens, Vocabulary())["token_ids"] == [2, the, 3, 2, food, 3]


def test_another_allennlp_model_trains_evaluates_and_predicts(allennlp, tmp_path):
    data = tmp_path / "data.jsonl"
    rows = [{"text": text, "sentence": text, "label": label} for text, label in ("ax", "by")]
    data.write_text("\n".join(map(json.dumps, rows)))
    config = {
        "dataset_reader": {"type": "text_classification_json", "tokenizer": "whitespace"},
        "train_data_path": str(data),
        "model": {
            "type": "basic_classifier",
            "text_field_embedder": {"token_embedders": {"tokens": {"embedding_dim": 4}}},
            "seq2vec_encoder": {"type": "boe", "embedding_dim": 4},
        },
        "data_loader": {"batch_size": 2},
        "trainer": {"optimizer": {"type": "adam", "lr": 0.2}, "num_epochs": 8},
    }
    (tmp_path / "config.json").write_text(json.dumps(config))
    assert allennlp("train", tmp_path / "config.json", "-s", tmp_path / "run").status == 0
    model = tmp_path / "run/model.tar.gz"
    assert json.loads(allennlp("evaluate", model, data).out)["accuracy"] == 1
    lines = allennlp("predict", model, data).out.splitlines()
    assert [json.loads(line)["label"] for line in lines] == ["x", "y"]
