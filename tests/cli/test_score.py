import json
from pathlib import Path

import pytest

GOLD = "Tea good , mug bad####[([0], [1], 'POS'), ([3], [4], 'NEG')]\nWe left####[]\n"


def score(span_aste, predicted):
    Path("gold").write_text(GOLD)
    Path("predicted").write_text(predicted)
    return span_aste("score", "gold", "predicted")


def test_counts_add_up_over_the_file(span_aste):
    predicted = GOLD.replace("NEG", "POS").replace("[]", "[([0], [1], 'NEU')]")
    metrics = json.loads(score(span_aste, predicted).out)
    assert metrics["aste_precision"] == pytest.approx(1 / 3)
    assert (metrics["aste_recall"], metrics["aste_f1"], metrics["ate_f1"]) == (0.5, 0.4, 0.8)


@pytest.mark.parametrize(
    ("predicted", "message"),
    [
        (GOLD.replace("We", "They"), "predicted, line 2: the text 'They left' differs"),
        (GOLD.splitlines()[0], "gold, line 2: predicted ends before"),
        (GOLD * 2, "predicted, line 3: gold ends before"),
    ],
)
def test_texts_must_line_up(span_aste, predicted, message):
    outcome = score(span_aste, predicted)
    assert (outcome.status, outcome.out) == (2, "")
    assert message in outcome.err


@pytest.mark.parametrize(
    "name", ["span_aste_14res_dev.txt", "gts_14res_dev.json", "bartabsa_14res_dev.json"]
)
def test_other_systems_files_hold_the_benchmarks_triplets(span_aste, data_dir, name):
    gold = data_dir / "aste-v2" / "14res" / "dev_triplets.txt"
    metrics = json.loads(span_aste("score", gold, data_dir / "formats" / name).out)
    assert (metrics["aste_f1"], metrics["aste_correct"]) == (1.0, 577)


def test_an_acos_file_is_not_taken_for_a_table_of_sarcasm(span_aste, fixtures):
    gold = fixtures / "formats/acos.tsv"
    metrics = json.loads(span_aste("score", gold, gold).out)
    assert (metrics["quad_f1"], metrics["loose_negative_recall"], metrics["aste_gold"]) == (1, 1, 2)
