import json

import pytest

from span_aste_allennlp import Extractor


@pytest.mark.parametrize("config", ["sarcasm", "sarcasm_crf"])
def test_a_model_learns_its_comments(allennlp, train_arguments, fixtures, tmp_path, config):
    data, model = tmp_path / "data.csv", tmp_path / "run/model.tar.gz"
    data.write_text("".join((fixtures / "sarcasm/train.csv").read_text().splitlines(True)[:13]))
    settings = {
        "trainer.num_epochs": 60,
        "trainer.checkpointer": None,
        "validation_data_path": None,
    }
    assert allennlp(*train_arguments(model.parent, data, settings, config)).status == 0
    metrics = json.loads(allennlp("evaluate", model, data).out)
    assert metrics["dice"] > 0.9
    assert 0 < metrics["named_count"] < 12

    records = [json.loads(line) for line in allennlp("predict", model, data).out.splitlines()]
    for record in records:
        assert (record["target_words"] == ["OUTSIDE"]) is (record["targets"] == [])
        assert all(record["text"][s["start"] : s["end"]] == s["text"] for s in record["targets"])
    rows = allennlp("predict", model, data, "--format", "submission").out.splitlines()
    assert rows == ["ID,Prediction", *(f"{r['ID']},{' '.join(r['target_words'])}" for r in records)]
    empty, long = Extractor.load(model).extract(["", "so " * 500])
    assert empty["target_words"] == ["OUTSIDE"]
    assert long["target_words"] in (["OUTSIDE"], ["so"])


def test_the_encoder_can_start_from_a_triplet_model(
    allennlp, train_arguments, archive, fixtures, tmp_path
):
    settings = {"model.continue_from": archive, "model.encoder.model_name": "no/such-model"}
    result = allennlp(*train_arguments(tmp_path, fixtures / "sarcasm/dev.csv", settings, "sarcasm"))
    assert "epoch 1/1" in result.err
    assert "dev dice" in result.err
