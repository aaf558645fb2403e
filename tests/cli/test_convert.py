import csv
import json
import random
from pathlib import Path

import pytest

from span_aste_allennlp.formats import read_labelled

SOUP = {"start": 4, "end": 8}
HOT = {"start": 16, "end": 19}


def save(**labels):
    Path("in.jsonl").write_text(
        json.dumps({"text": "The soup is not hot", "triplets": []} | labels)
    )


def test_raw_text_is_split_and_cut_at_its_labels(span_aste):
    triplet = {"target": SOUP, "opinion": {"start": 14, "end": 21}, "sentiment": "negative"}
    save(text="The soups  aren't hot.", triplets=[triplet])
    assert span_aste("convert", "in.jsonl", "out.txt").status == 0
    assert Path("out.txt").read_text() == "The soup s are n't hot .####[([1], [4, 5], 'NEG')]\n"


@pytest.mark.parametrize("output_format", ["jsonl", "hashes", "gts", "bartabsa"])
def test_random_labels_survive_a_round_trip(span_aste, output_format):
    rng = random.Random(0)

    def span(words):
        return list(range(*sorted(rng.sample(range(len(words) + 1), 2))))

    lines = []
    for _ in range(100):
        words = rng.choices(["tea", "é", "a\\B", "####", "[", "'", '"', "x=y"], k=rng.randint(1, 9))
        sentiments = rng.choices(["POS", "mixed"], k=rng.randrange(4))
        triplets = [(span(words), span(words), sentiment) for sentiment in sentiments]
        lines.append(f"{' '.join(words)}####{triplets}\n")
    Path("in.txt").write_bytes("".join(lines).encode())
    declared = ["--sentiments", "positive, mixed"]
    span_aste("convert", "in.txt", "between", "--format", output_format, *declared)
    span_aste("convert", "between", "out.txt", *declared)
    assert Path("out.txt").read_bytes() == Path("in.txt").read_bytes()


@pytest.mark.parametrize(
    ("output_format", "labels", "message"),
    [
        ("hashes", {"targets": [SOUP]}, "cannot hold the target 'soup'"),
        ("hashes", {"unlabelled": ["opinion"]}, "would pass for implicit"),
        (
            "gts",
            {"triplets": [{"target": SOUP, "opinion": None, "sentiment": "neutral"}]},
            "cannot hold an implicit opinion",
        ),
        ("gts", {"opinions": [HOT]}, "cannot hold the opinion 'hot'"),
        (
            "bartabsa",
            {"triplets": [{"target": None, "opinion": HOT, "sentiment": "neutral"}]},
            "cannot hold an implicit target",
        ),
    ],
)
def test_a_label_that_would_be_lost_is_refused(span_aste, output_format, labels, message):
    save(**labels)
    outcome = span_aste("convert", "in.jsonl", "out", "--format", output_format)
    assert outcome.err.startswith("error: in.jsonl, line 1: ")
    assert message in outcome.err
    assert not Path("out").exists()


def test_unpaired_spans_can_be_left_out_on_request(span_aste):
    save(text="The soup", targets=[SOUP])
    outcome = span_aste("convert", "in.jsonl", "-", "--format", "hashes", "--triplets-only")
    assert outcome.out == "The soup####[]\n"


WAITED = {"target": None, "opinion": None, "sentiment": "NEG", "category": "=service"}


def test_hashes_keep_implicit_spans_and_name_what_they_drop(span_aste, caplog):
    save(text="We waited", triplets=[WAITED], shop="A")
    outcome = span_aste("convert", "in.jsonl", "-", "--format", "hashes", "--triplets-only")
    assert outcome.out == "We waited####[([-1], [-1], 'NEG')]\n"
    assert '"shop" of 1 record, "category" of 1 triplet' in caplog.text


def test_a_csv_row_with_no_spans_shows_its_sentence(span_aste):
    triplet = WAITED | {"sentence": {"start": 4, "end": 14}}
    save(text="Hi. We waited.", triplets=[triplet], category="mine", sentence="mine too")
    span_aste("convert", "in.jsonl", "out.csv")
    [row] = csv.DictReader(Path("out.csv").read_text(encoding="utf-8-sig").splitlines())
    assert (row["category"], row["sentence"], row["sentiment"]) == ("mine", "mine too", "negative")
    assert list(row.items())[-3:] == [
        ("opinion_end", ""),
        ("aspect_category", "'=service"),
        ("evidence_sentence", "We waited."),
    ]


def test_bad_records_can_be_left_out_on_request(span_aste, fixtures, caplog):
    outcome = span_aste("convert", fixtures / "bad_labels/index_past_end.txt", "-", "--keep-going")
    assert (outcome.status, len(outcome.out.splitlines())) == (0, 2)
    assert "line 2: word index 9 is outside" in caplog.text


def test_the_input_is_never_the_output(span_aste):
    save()
    assert "both an input and the output" in span_aste("convert", "in.jsonl", "in.jsonl").err


@pytest.mark.parametrize("name", ["dmaste/beauty/dev.txt", "polish-hotels/test.txt"])
def test_public_files_survive_a_round_trip(span_aste, data_dir, name):
    span_aste("convert", data_dir / name, "out.txt")
    before, after = ([r for r, _ in read_labelled(path)] for path in (data_dir / name, "out.txt"))
    assert before == after
