import random
import time

import pytest

from span_aste_allennlp.records import Labels, Triplet, overlap
from span_aste_allennlp.triplets.matching import loose_pairs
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


def scores(gold, predicted, **options):
    sides = ({Triplet(*triplet): 1.0 for triplet in side} for side in (gold, predicted))
    return triplet_metrics(
        count_triplets(Labels(next(sides), **options), Labels(next(sides)), TEXT)
    )


@pytest.mark.parametrize(
    ("gold", "predicted", "is_heard"),
    [
        ((SOUP, NOT_FRESH, "negative"), (FISH, (24, 29), "negative"), True),
        ((SOUP, NOT_FRESH, "negative"), (SOUP, NOT_FRESH, "neutral"), False),
        ((SOUP, NOT_FRESH, "negative"), (SOUP, (29, 34), "negative"), False),
        ((SOUP, NOT_FRESH, "negative"), (None, NOT_FRESH, "negative"), False),
        ((None, NOT_FRESH, "negative"), (BREAD, NOT_FRESH, "negative"), True),
        ((SOUP, None, "negative"), (SOUP, NICE, "negative"), True),
        ((SOUP, None, "negative", None, (0, 29)), (SOUP, NICE, "negative"), False),
        ((None, NICE, "positive"), (None, None, "positive", None, (20, 34)), True),
        ((None, NICE, "positive"), (None, None, "positive", None, (0, 29)), False),
    ],
)
def test_the_loose_match(gold, predicted, is_heard):
    assert scores([gold], [predicted])["loose_f1"] == is_heard


def test_explicit_triplets_match_first_and_each_once():
    gold = [(None, None, "negative"), (SOUP, NOT_FRESH, "negative"), (BREAD, NICE, "positive")]
    assert scores(gold, [(FISH, NOT_FRESH, "negative")])["loose_negative_recall"] == 1 / 2
    metrics = scores(gold, [(FISH, NOT_FRESH, "negative"), (BREAD, NICE, "negative")])
    recalls = metrics["loose_negative_recall"], metrics["loose_positive_recall"]
    assert (*recalls, metrics["loose_precision"]) == (1, 0, 1)


def test_random_pairs_are_valid_and_leave_no_match_unmade():
    rng = random.Random(0)

    def span():
        return rng.choice([None, *[tuple(sorted(rng.sample(range(40), 2)))] * 2])

    def fits(g, p):
        first, second = (t.opinion or t.sentence or (0, 40) for t in (g, p))
        named = g.target is None or (p.target is not None and overlap(g.target, p.target))
        return g.sentiment == p.sentiment and overlap(first, second) and named

    for _ in range(300):
        gold, predicted = (
            {Triplet(span(), span(), rng.choice("ab"), None, span()) for _ in range(6)}
            for _ in range(2)
        )
        pairs = loose_pairs(gold, predicted)
        free = predicted - set(pairs.values())
        assert all(fits(*pair) for pair in pairs.items())
        assert len(free) == len(predicted) - len(pairs)
        assert not any(fits(g, p) for g in gold - pairs.keys() for p in free)
        assert loose_pairs(gold, gold) == {triplet: triplet for triplet in gold}


def test_a_long_record_is_not_compared_pair_by_pair():
    places = [(at, at + 4) for at in range(0, 100_000, 10)]
    gold = [Triplet(place, None, "negative") for place in places]
    start = time.process_time()
    assert len(loose_pairs(gold, [Triplet(place, place, "negative") for place in places])) == 10_000
    assert time.process_time() - start < 5


def test_quadruples_need_the_category_and_gold_that_has_one():
    gold = [(SOUP, NICE, "positive", "food"), (SOUP, NICE, "positive", "price")]
    metrics = scores(gold, gold[:1])
    assert (metrics["quad_recall"], metrics["aste_recall"], metrics["loose_recall"]) == (0.5, 1, 1)
    assert "quad_f1" not in scores([(SOUP, NICE, "positive")], gold)


def test_unlabelled_opinions_are_not_compared():
    gold, predicted = [(SOUP, None, "positive", "food")], [(SOUP, NICE, "positive", "food")]
    assert scores(gold, predicted)["aste_f1"] == 0
    metrics = scores(gold, predicted, unlabelled={"opinion"})
    assert (
        metrics["aste_f1"] == metrics["quad_f1"] == metrics["texts_with_unlabelled_opinions"] == 1
    )
    assert "ote_f1" not in metrics


def test_triplets_without_spans_are_told_apart_by_their_sentences():
    first, second = ((None, None, "negative", None, at) for at in ((0, 9), (10, 34)))
    assert scores([first], [second])["aste_f1"] == 0
    assert scores([first[:3]], [first, second])["aste_precision"] == 1 / 2
