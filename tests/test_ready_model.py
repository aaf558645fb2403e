import json
import re
import subprocess
import sys

import pytest

from benchmarks import hearing, ready
from span_aste_allennlp import Extractor
from span_aste_allennlp.extractor import READY_MODEL
from span_aste_allennlp.formats import read_texts
from span_aste_allennlp.records import ROLES


@pytest.fixture(scope="module")
def model():
    return Extractor.load()


@pytest.fixture(scope="module")
def found(model, fixtures):
    """The triplets of each hard text, in lower case."""
    rows = map(json.loads, (fixtures / "hard_texts.jsonl").read_bytes().splitlines())
    return {
        record["id"]: [
            "/".join([*(t[r]["text"] if t[r] else "-" for r in ROLES), t["sentiment"][:3]]).lower()
            for t in record["triplets"]
        ]
        for record in model.extract(rows)
    }


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("double-space", "pizza/great/pos, service/slow/neg"),
        ("attached-punctuation", "screen/great/pos, keyboard/terrible/neg, battery/fine/pos"),
        ("two-sentences", "soup/delicious/pos, waiter/rude/neg"),
        ("leading-marks", "speakers/tinny/neg, hinge/sturdy/pos"),
        ("emoji-before", "crème brûlée/amazing/pos"),
        ("no-word-pieces", "staff/friendly/pos"),
        ("empty", ""),
        ("no-opinion", ""),
        (
            "list-of-complaints",
            "boot/slow/neg, display/dim/neg, fan/noisy/neg, lid/flimsy/neg, speakers/weak/neg, "
            "battery life/short/neg",
        ),
        ("capitals", "burger/cold/neg, fries/soggy/neg"),
        ("markup", "pasta/good/pos, wine/bad/neg"),
        ("formula", "dessert/lovely/pos"),
    ],
)
def test_hard_texts_give_what_a_reader_expects(found, name, expected):
    assert ", ".join(found[name]) == expected


def test_the_end_of_an_overlong_text_is_still_read(found):
    assert "lasagna/superb/pos" in found["no-full-stops"]
    assert "camera/excellent/pos" in found["long-word"]


def test_negations_are_read_with_either_apostrophe(found):
    straight, curly = found["contractions"], found["curly-apostrophes"]
    assert [triplet.split("/")[::2] for triplet in straight] == [
        ["trackpad", "neg"],
        ["fan", "neg"],
    ]
    assert [triplet.replace("’", "'") for triplet in curly] == straight


def test_it_reads_most_plain_texts_rightly(model):
    assert len(hearing.misread(model)) <= 32 - 27


def test_a_complaint_with_no_target_has_a_category_and_its_sentence(model):
    (record,) = model.extract("Cold soup. We waited an hour.", categories="restaurants")
    assert [(t["sentiment"], t["category"], t["sentence"]) for t in record["triplets"]] == [
        ("negative", "food", {"start": 0, "end": 10}),
        ("negative", "service", {"start": 11, "end": 29}),
    ]
    assert record["triplets"][1]["target"] is None


def test_options_change_only_what_they_name(model, fixtures):
    reviews = [record for record, _ in read_texts(fixtures / "reviews/restaurants.csv")]

    def triplets(**options):
        return [t for record in model.extract(reviews, **options) for t in record["triplets"]]

    plain, sorted_out = triplets(), triplets(categories=["wine", "staff: waiter"])
    assert {t.pop("category") for t in sorted_out} == {"wine", "staff", "other"}
    assert sorted_out == plain
    assert not all(t["target"] and t["opinion"] for t in plain)
    assert all(t["target"] and t["opinion"] for t in triplets(explicit_only=True))
    assert len(triplets(threshold=0.1)) > len(plain) > len(triplets(threshold=0.8))


def test_it_fits_in_30_megabytes():
    assert sum(path.stat().st_size for path in READY_MODEL.iterdir()) <= 30_000_000


def test_extract_needs_no_model_and_imports_no_torch():
    code = (
        "import sys; from span_aste_allennlp.cli import main; main(['extract', '-']);"
        "assert not {'torch', 'transformers', 'allennlp'} & set(sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", code], input=b"Good tea\n")
    assert json.loads(output)["triplets"][0]["target"]["text"] == "tea"


def test_shuffling_changes_nothing(model, fixtures):
    assert ready.changed_by_shuffling(model, ready.labelled(fixtures / "reviews/train.jsonl")) == 0


def test_the_model_card_gives_its_scores(model, data_dir, fixtures):
    card = (fixtures.parent / "docs/model.md").read_text(encoding="utf-8")
    stated = dict(re.findall(r"^\| (.+) \| ([\d.]+) \|$", card, re.MULTILINE))
    measured = ready.scores(model, data_dir) | hearing.unseen(model, data_dir, "test")
    for name, value in measured.items():
        # Processors round a few toss-ups differently.
        assert value == pytest.approx(float(stated[name]), abs=0.8), name
