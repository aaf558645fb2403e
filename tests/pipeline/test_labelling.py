from dataclasses import replace

import pytest

from span_aste_allennlp import Extractor, InputError
from span_aste_allennlp.pipeline.options import ExtractionOptions
from span_aste_allennlp.pipeline.own_keys import with_own_keys_aside
from span_aste_allennlp.triplets.categories import Category

RECORDS = [{"text": f"We endured lousy service{' again' * count}."} for count in range(11)]


@pytest.fixture(scope="module")
def pipeline(fixtures):
    return Extractor.load(fixtures / "released/exported_1").pipeline


def with_room_for(rows, pipeline):
    def network(inputs):
        if len(inputs["word_mask"]) > rows:
            raise MemoryError
        return pipeline.network(inputs)

    return replace(pipeline, network=network)


def test_a_batch_that_does_not_fit_in_memory_is_split(pipeline):
    assert list(with_room_for(2, pipeline).extract(RECORDS)) == list(pipeline.extract(RECORDS))
    with pytest.raises(OSError, match="does not fit in memory"):
        list(with_room_for(0, pipeline).extract(RECORDS))


def test_a_model_that_cannot_match_categories_says_so(pipeline):
    with pytest.raises(InputError, match="cannot sort into a list of categories"):
        pipeline.extract(RECORDS, ExtractionOptions(categories=(Category("food"),)))


@pytest.mark.parametrize("value", [[], ["Q3"], [{"kpi": 3}], [{"start": 1, "end": 2}], "x", None])
def test_a_users_own_targets_are_moved_aside(value):
    record = {"targets": value, "input_targets": 1}
    assert with_own_keys_aside(record) == {"input_input_targets": value, "input_targets": 1}


def test_our_own_labels_are_not_moved(pipeline):
    for record in pipeline.extract([RECORDS[0], {"text": ""}]):
        assert with_own_keys_aside(record) == record
