import json

import pytest
from allennlp.predictors import Predictor

from span_aste_allennlp.plugin.predictors.loading import load_predictor


def test_a_dumped_record_is_one_line_of_strict_json(archive):
    line = load_predictor(archive).dump_line({"text": "café\u2028", "stars": float("nan")})
    assert line.replace(" ", "") == '{"text":"café\\u2028","stars":null}\n'


@pytest.mark.parametrize("name", ["triplets_1", "sarcasm_1"])
def test_allennlps_own_calls_give_the_stored_answers(fixtures, name):
    stored = map(json.loads, (fixtures / f"released/{name}.jsonl").read_bytes().splitlines())
    stored = list(stored)[:8]
    inputs = [{"text": record["text"]} for record in stored]
    predictor = Predictor.from_path(fixtures / f"released/{name}.tar.gz")
    instances = [predictor._json_to_instance(item) for item in inputs]
    for results in (
        predictor.predict_batch_json(inputs),
        predictor.predict_batch_instance(instances),
        predictor.model.forward_on_instances(instances),
    ):
        assert [[span["text"] for span in result["targets"]] for result in results] == [
            [span["text"] for span in record["targets"]] for record in stored
        ]
