import pytest

from span_aste_allennlp.records import Labels, Triplet
from span_aste_allennlp.triplets.scoring import count_pruning, count_triplets, triplet_metrics

TEXT = "fish soup and bread not fresh nice"
SOUP, FISH, BREAD, NOT_FRESH, NICE = (0, 9), (0, 4), (14, 19), (20, 29), (30, 34)


def labels(*triplets, **pools):
    found = [Triplet(*triplet) for triplet in triplets]
    parts = (found, [item.target for item in found], [item.opinion for item in found])
    return Labels(*(dict.fromkeys(part, 1.0) for part in parts), **pools)


GOLD = labels(
    (SOUP, NOT_FRESH, "negative"), (BREAD, NOT_FRESH, "negative"), (BREAD, NICE, "positive")
)


def test_only_exact_spans_with_the_right_sentiment_count():
    predicted = labels(
        (FISH, NOT_FRESH, "negative"),
        (BREAD, NOT_FRESH, "positive"),
        (BREAD, NICE, "positive"),
        (FISH, NICE, "positive"),
    )
    metrics = triplet_metrics(count_triplets(GOLD, predicted, TEXT))
    expected = {
        "aste_precision": 1 / 4,
        "aste_recall": 1 / 3,
        "aste_f1": 2 / 7,
        "ate_f1": 1 / 2,
        "ote_f1": 1,
        "single_word_precision": 1 / 2,
        "single_word_recall": 1,
        "multi_word_opinion_f1": 0,
    }
    assert {name: metrics[name] for name in expected} == pytest.approx(expected)


def test_nothing_predicted_scores_zero():
    metrics = triplet_metrics(count_triplets(GOLD, Labels(), TEXT))
    assert (metrics["aste_f1"], metrics["aste_gold"]) == (0, 3)


def test_gold_survives_pruning_only_with_both_its_spans():
    predicted = labels(target_pool={BREAD, FISH}, opinion_pool={NOT_FRESH})
    assert triplet_metrics(count_pruning(GOLD, predicted))["pruning_recall"] == pytest.approx(1 / 3)
