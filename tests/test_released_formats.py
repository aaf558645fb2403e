"""Models that a release wrote must open in every later one, and give the same answers."""

import json

import pytest

from span_aste_allennlp import Extractor


def read(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def assert_holds(found, stored):
    """A later release may add keys. The last digits of a confidence depend on the processor."""
    if isinstance(stored, dict):
        for key, value in stored.items():
            assert_holds(found[key], value)
    elif isinstance(stored, list):
        for pair in zip(found, stored, strict=True):
            assert_holds(*pair)
    else:
        assert found == (pytest.approx(stored, abs=0.005) if isinstance(stored, float) else stored)


@pytest.mark.parametrize("name", ["triplets_1.tar.gz", "sarcasm_1.tar.gz", "exported_1"])
def test_a_released_model_gives_its_stored_answers(fixtures, name):
    folder = fixtures / "released"
    found = Extractor.load(folder / name).extract(read(folder / "texts.jsonl"))
    assert_holds(list(found), read(folder / f"{name.removesuffix('.tar.gz')}.jsonl"))
