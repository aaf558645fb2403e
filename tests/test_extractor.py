import json
import pickle
import random
from itertools import islice, repeat
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from span_aste_allennlp import Extractor, InputError


def read(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def spans(record):
    in_triplets = [
        triplet[role] for triplet in record["triplets"] for role in ("target", "opinion")
    ]
    return [*in_triplets, *record["targets"], *record["opinions"]]


def triplets(record, shift=0):
    return [
        (t["target"]["start"] - shift, t["target"]["text"], t["opinion"]["text"], t["sentiment"])
        for t in record["triplets"]
    ]


@pytest.fixture(scope="module")
def known(extractor, learned):
    """The predictions for the learned sentences that have a triplet."""
    return [record for record in extractor.extract(read(learned)) if record["triplets"]]


def test_every_hard_text_gives_one_record_with_true_offsets(extractor, fixtures):
    rows = read(fixtures / "hard_texts.jsonl")
    records = list(extractor.extract(rows))
    assert [(r["id"], r["text"], r["expect"]) for r in records] == [tuple(r.values()) for r in rows]
    assert any(map(spans, records))
    for record in records:
        assert all(
            record["text"][s["start"] : s["end"]] == s["text"].strip() for s in spans(record)
        )


def test_results_do_not_depend_on_order_or_neighbours(extractor, fixtures):
    texts = [record["text"] for record in read(fixtures / "reviews/train.jsonl")[:60]]
    alone = {text: triplets(next(extractor.extract(text))) for text in texts}
    random.Random(0).shuffle(texts)
    assert [triplets(record) for record in extractor.extract(texts)] == [alone[t] for t in texts]


def test_offsets_index_the_whole_review(extractor, known):
    before = "😍😍 We came  on a Friday.\n\n"
    for record in known:
        found = triplets(next(extractor.extract(before + record["text"])), len(before))
        assert [triplet for triplet in found if triplet[0] >= 0] == triplets(record)


def test_a_prediction_can_be_predicted_again(extractor, known):
    assert list(map(triplets, extractor.extract(known))) == list(map(triplets, known))


def test_tokens_and_sentence_are_accepted(extractor):
    records = extractor.extract([{"tokens": ["Good", "tea"]}, {"sentence": "Good tea"}])
    assert [record["text"] for record in records] == ["Good tea"] * 2


def test_the_threshold_drops_only_what_is_less_confident(extractor, fixtures):
    rows = read(fixtures / "reviews/dev.jsonl")
    everything, sure = (
        [t for record in extractor.extract(rows, threshold=bar) for t in record["triplets"]]
        for bar in (None, 0.8)
    )
    assert 0 < len(sure) < len(everything)
    assert sure == [triplet for triplet in everything if triplet["confidence"] >= 0.8]


def test_only_the_users_targets_are_reported(extractor, known):
    record = next(record for record in known if len({t[1] for t in triplets(record)}) > 1)
    wanted = triplets(record)[0][1]
    found, other = extractor.extract([record["text"], "Nice hinge."], targets=[wanted.upper()])
    assert triplets(found) == [triplet for triplet in triplets(record) if triplet[1] == wanted]
    assert spans(other) == []


def test_input_is_read_lazily(extractor):
    assert len(list(islice(extractor.extract(repeat("")), 3))) == 3


def test_the_first_result_waits_for_little_input(extractor):
    texts = iter(["The soup was cold and the bread was stale."] * 10_000)
    next(extractor.extract(texts))
    assert len(list(texts)) > 8_000


def test_a_long_run_is_read_to_its_end(extractor, known):
    text = " ".join(record["text"].strip(".!").lower() for record in known * 12)
    found = spans(next(extractor.extract(text)))
    assert len(text.split()) > 2000
    assert max(span["end"] for span in found) > len(text) - 300


def test_a_text_past_the_limit_is_refused(extractor):
    with pytest.raises(InputError, match="limit is 1,000,000"):
        list(extractor.extract("a" * 1_000_001))


@pytest.fixture(scope="module")
def ready():
    return Extractor.load()


def test_a_table_is_not_read_as_its_column_names(ready):
    for table in (pd.DataFrame({"text": ["Nice tea."]}), pa.table({"text": ["Nice tea."]})):
        with pytest.raises(InputError, match=r'frame\["review"\]'):
            ready.extract(table)


@pytest.mark.parametrize("missing", [None, float("nan"), np.float32("nan"), pd.NA, pd.NaT])
def test_a_missing_value_is_an_empty_text(ready, missing):
    empty = {"text": "", "triplets": [], "targets": [], "opinions": []}
    column = pd.Series([missing, {"id": 7, "text": missing}], dtype=object)
    assert list(ready.extract(column)) == [empty, {"id": 7} | empty]
    assert list(ready.extract(missing)) == [empty]


def test_a_number_is_not_a_text(ready):
    with pytest.raises(InputError, match="found 3"):
        list(ready.extract([3]))


def test_a_users_own_keys_survive(ready):
    (record,) = ready.extract({"text": "", "targets": [{"q": 3}], "triplets": "three children"})
    assert (record["input_targets"], record["input_triplets"]) == ([{"q": 3}], "three children")


def test_categories_and_explicit_only_reach_the_pipeline():
    pipeline = Mock(**{"extract.return_value": []})
    Extractor(pipeline).extract([], categories={"price": ["bill"]}, explicit_only=True)
    options = pipeline.extract.call_args.args[1]
    assert (options.categories, options.explicit_only) == ((("price", ("bill",)),), True)


@pytest.mark.parametrize("model", ["exported_1", "triplets_1.tar.gz"])
def test_an_extractor_pickles_and_loads_once_in_any_folder(fixtures, monkeypatch, tmp_path, model):
    monkeypatch.chdir(fixtures / "released")
    original, texts = Extractor.load(model), read(fixtures / "released/texts.jsonl")
    pickled = pickle.dumps(original)
    monkeypatch.chdir(tmp_path)
    assert list(pickle.loads(pickled).extract(texts)) == list(original.extract(texts))
    assert pickle.loads(pickled) is pickle.loads(pickled)


@pytest.mark.parametrize("model", ["exported_1", "triplets_1.tar.gz"])
@pytest.mark.parametrize(("device", "cause"), [("gpu", "unknown device"), ("cuda:99", "CUDA|GPU")])
def test_an_unusable_device_is_refused(fixtures, model, device, cause):
    with pytest.raises(InputError, match=cause):
        Extractor.load(fixtures / "released" / model, device)


@pytest.mark.filterwarnings("ignore:Specified provider")
def test_a_cuda_provider_that_does_not_start_is_no_way_back_to_the_cpu(fixtures, monkeypatch):
    monkeypatch.setattr("onnxruntime.get_available_providers", lambda: ["CUDAExecutionProvider"])
    with pytest.raises(InputError, match="could not start on GPU 99"):
        Extractor.load(fixtures / "released/exported_1", "cuda:99")
