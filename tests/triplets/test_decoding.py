import numpy as np
import pytest

from span_aste_allennlp.records import Triplet
from span_aste_allennlp.text.segments import Segmenter
from span_aste_allennlp.triplets.decoding import TripletDecoder, about

SEGMENT = Segmenter().split({"text": "fish soup  was cold"})[0]
FISH_SOUP, SOUP, FISH, COLD = (0, 9), (5, 9), (0, 4), (15, 19)
OUTPUTS = {
    "mentions": np.array([[0, 0, 1], [0, 1, 1], [0, 0, 0], [0, 3, 3]]),
    "mention_probs": np.array([[0.1, 0.9, 0], [0.7, 0.3, 0], [0.9, 0.1, 0], [0.2, 0, 0.8]]),
    "targets": np.array([[0, 1, 1], [0, 0, 1], [0, 0, 0]]),
    "opinions": np.array([[0, 3, 3]]),
    "pairs": np.array([[0, 0], [1, 0], [2, 0]]),
    "pair_probs": np.array([[0.3, 0.1, 0.6], [0.1, 0.1, 0.8], [0.6, 0.4, 0]]),
}


def decode(segment=SEGMENT, **settings):
    return TripletDecoder(**settings).decode(OUTPUTS, [segment], ["good", "bad"])[0]


def test_of_overlapping_triplets_the_likeliest_stays():
    labels = decode()
    assert labels.triplets == {Triplet(FISH_SOUP, COLD, "bad", sentence=(0, 19)): 0.8}
    assert (labels.targets, labels.opinions) == ({FISH_SOUP: 0.9}, {COLD: 0.8})


@pytest.mark.parametrize(
    ("threshold", "targets"),
    [(None, {FISH_SOUP, SOUP}), (0.7, {FISH_SOUP}), (0.3, {FISH_SOUP, SOUP, FISH})],
)
def test_the_threshold_replaces_the_argmax(threshold, targets):
    labels = decode(threshold=threshold, remove_overlaps=False)
    assert {triplet.target for triplet in labels.triplets} == targets == set(labels.targets)


def test_a_window_leaves_an_opinion_in_its_margin_to_its_neighbour():
    labels = decode(SEGMENT._replace(owned=range(3)))
    assert (labels.triplets, labels.opinions) == ({}, {})


def test_a_wanted_target_takes_the_opinions_of_the_target_around_it():
    assert about(decode(remove_overlaps=False), [SOUP]).triplets == {
        Triplet(SOUP, COLD, "bad", sentence=(0, 19)): 0.8
    }
    assert about(decode(), [(11, 14)]).triplets == {}
