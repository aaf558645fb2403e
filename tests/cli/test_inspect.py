import json
from pathlib import Path

import pytest

# Xu, Chia and Bing 2021: sentences; positive, neutral and negative triplets; single-word and
# multi-word triplets; targets; opinions.
PAPER_TABLE = {
    "14res/train": (1266, 1692, 166, 480, 1586, 752, 2051, 2086),
    "14res/test": (492, 773, 66, 155, 657, 337, 848, 854),
    "14lap/train": (906, 817, 126, 517, 824, 636, 1281, 1268),
    "14lap/test": (328, 364, 63, 116, 291, 252, 463, 474),
    "15res/train": (605, 783, 25, 205, 678, 335, 862, 941),
    "15res/test": (322, 317, 25, 143, 297, 188, 432, 461),
    "16res/train": (857, 1015, 50, 329, 918, 476, 1198, 1307),
    "16res/test": (326, 407, 29, 78, 344, 170, 452, 475),
}


def test_counts_and_shared_sentences(span_aste):
    Path("a.txt").write_text(
        "Tea is not very hot####[([0], [2, 4], 'NEG'), ([0], [2, 4], 'NEG'), ([-1], [4], 'POS')]\n"
        "We did n't stay .####[]\n"
        "We did n't stay !####[]\n"
    )
    shared = {"text": "we didn't stay", "triplets": [], "targets": [{"start": 0, "end": 2}]}
    Path("b.jsonl").write_text(json.dumps(shared))
    report = json.loads(span_aste("inspect", "a.txt", "b.jsonl", "--max-span-width", 2).out)
    assert report["a.txt"] == {
        "sentences": 3,
        "triplets": 3,
        "single_word": 1,
        "multi_word": 2,
        "targets": 1,
        "opinions": 2,
        "sentences_without_triplets": 2,
        "targets_without_opinions": 0,
        "implicit_targets": 1,
        "implicit_opinions": 0,
        "unlabelled_targets": 0,
        "unlabelled_opinions": 0,
        "categories": {},
        "overlapping_triplets": 0,
        "over_wide_spans": 1,
        "over_wide_triplets": 2,
        "repeated_triplets": 1,
        "repeated_sentences": 1,
        "sentiments": {"positive": 1, "negative": 2, "neutral": 0},
        "sentences_shared_with": {"b.jsonl": 2},
    }
    assert report["b.jsonl"]["targets_without_opinions"] == 1
    assert report["b.jsonl"]["sentences_shared_with"] == {"a.txt": 1}


def test_implicit_and_unlabelled_opinions_are_counted_apart(span_aste):
    Path("a.txt").write_text("We waited####[['NULL', 'service', 'negative', 'NULL']]")
    Path("b.txt").write_text("We waited####[['NULL', 'service', 'negative']]")
    keys = ("triplets", "sentences_without_triplets", "implicit_opinions", "unlabelled_opinions")
    reports = json.loads(span_aste("inspect", "a.txt", "b.txt").out).values()
    assert [[report[key] for key in keys] for report in reports] == [[1, 0, 1, 0], [1, 0, 0, 1]]
    assert [report["categories"] for report in reports] == [{"service": 1}] * 2


@pytest.mark.parametrize("split", PAPER_TABLE)
def test_the_papers_table(span_aste, data_dir, split):
    outcome = span_aste("inspect", data_dir / "aste-v2" / f"{split}_triplets.txt")
    [report] = json.loads(outcome.out).values()
    counts = report | report["sentiments"]
    keys = ["sentences", "positive", "neutral", "negative", "single_word", "multi_word"]
    assert tuple(counts[key] for key in [*keys, "targets", "opinions"]) == PAPER_TABLE[split]
