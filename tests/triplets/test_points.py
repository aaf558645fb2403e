import math

import numpy as np
import pytest

from span_aste_allennlp.text.segments import Segmenter
from span_aste_allennlp.triplets.categories import Category, EncodedCategories
from span_aste_allennlp.triplets.decoding import TripletDecoder
from span_aste_allennlp.triplets.points import PointDecoder
from span_aste_allennlp.triplets.task import TripletTask

TEXT = "fish soup came cold and tea late"
SEGMENT = Segmenter().split({"text": TEXT})[0]
WORDS = {
    None: (-1, -1),
    "fish soup": (0, 1),
    "soup": (1, 1),
    "came cold": (2, 3),
    "cold": (3, 3),
    "tea": (5, 5),
    "late": (6, 6),
}


def outputs_for(chances, sentence=0.5):
    """Every phrase is in both pools, and `chances` are those of the sentiment "bad"."""
    spans = np.array([(0, *words) for words in WORDS.values()])
    index = list(WORDS).index
    return {
        "mentions": spans[1:],
        "mention_probs": np.tile([0.8, 0.1, 0.1], (len(spans) - 1, 1)),
        "targets": spans,
        "opinions": spans,
        "pairs": np.array([(index(target), index(opinion)) for target, opinion in chances]),
        "pair_probs": np.array([(1 - p, 0, p) for p in chances.values()]),
        "sentence_probs": np.array([[0.0, sentence]]),
    }


def found(outputs, decoder=None, threshold=None, explicit_only=False, listed=None):
    decoder = decoder or PointDecoder(first_weights=(1, 0, 0))
    task = TripletTask(["good", "bad"], decoder).asked(threshold, explicit_only, listed)
    (labels,) = task.decode(outputs, [SEGMENT])
    return {
        (
            *(span and TEXT[slice(*span)] for span in triplet[:2]),
            *filter(None, [triplet.category]),
        ): p
        for triplet, p in labels.triplets.items()
    }


def test_near_twins_add_up_to_one_point():
    chances = {("soup", "cold"): 0.3, ("fish soup", "cold"): 0.2, ("soup", "came cold"): 0.2}
    assert found(outputs_for(chances), TripletDecoder(0.5)) == {}
    assert found(outputs_for(chances)) == {("soup", "cold"): pytest.approx(0.7)}


def test_separate_points_stay_apart_and_an_implicit_twin_counts_once():
    chances = {("soup", "cold"): 0.6, ("tea", "late"): 0.55, (None, None): 0.2, ("tea", None): 0.1}
    expected = {("soup", "cold"): 0.8, ("tea", "late"): 0.65}
    assert found(outputs_for(chances)) == pytest.approx(expected)


@pytest.mark.parametrize(("named", "target"), [(0.3, "soup"), (0.1, None)])
def test_a_named_span_is_preferred_unless_it_is_far_less_likely(named, target):
    assert set(found(outputs_for({(None, "cold"): 0.6, ("soup", "cold"): named}))) == {
        (target, "cold")
    }


def test_the_sentences_score_lifts_only_its_likeliest_point():
    outputs = outputs_for({("soup", None): 0.2, ("tea", "late"): 0.1}, sentence=0.9)
    odds = math.sqrt(0.2 / 0.8 * 0.9 / 0.1)
    assert found(outputs, PointDecoder()) == {("soup", None): pytest.approx(odds / (1 + odds))}


@pytest.mark.parametrize("decoder", [TripletDecoder(0.5), PointDecoder(first_weights=(1, 0, 0))])
def test_a_threshold_below_the_models_own_gives_more(decoder):
    outputs = outputs_for({("soup", "cold"): 0.6, ("tea", "late"): 0.3})
    assert [len(found(outputs, decoder, bar)) for bar in (0.7, 0.2, None)] == [0, 2, 1]


def test_a_sentiment_has_its_own_threshold_until_a_user_gives_one():
    decoder = PointDecoder(thresholds={"bad": 0.25}, first_weights=(1, 0, 0))
    outputs = outputs_for({("soup", "cold"): 0.3})
    assert [len(found(outputs, decoder, bar)) for bar in (None, 0.4)] == [1, 0]


def test_explicit_only_lets_a_named_pair_win_over_its_implicit_twin():
    outputs = outputs_for({(None, "cold"): 0.9, ("soup", "cold"): 0.6, ("tea", None): 0.9})
    assert set(found(outputs, TripletDecoder(0.5))) == {(None, "cold"), ("tea", None)}
    assert set(found(outputs, TripletDecoder(0.5), explicit_only=True)) == {("soup", "cold")}


def test_a_point_takes_the_category_with_the_nearest_words_or_else_other():
    axes = np.eye(3)
    lines = [
        {"word_vectors": 5 * axes[None, [i]], "plain_vectors": axes[None, [i]]} for i in (0, 1)
    ]
    listed = EncodedCategories([Category("food"), Category("time")], lines)
    outputs = outputs_for({("soup", "cold"): 0.9, ("tea", "late"): 0.9})
    outputs |= {
        "pair_topics": np.array([[3.1, 3, 0], [-2, -2, 4]]),
        "plain_topics": np.array([[0.0, 5, 0], [9, 0, 0]]),  # it decides a close call, and no more
        "other_score": np.ones(1),
    }
    assert set(found(outputs, listed=listed)) == {
        ("soup", "cold", "time"),
        ("tea", "late", "other"),
    }
