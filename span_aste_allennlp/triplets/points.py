"""Decoding that gives each point of a sentence once, however its probability is spread."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from span_aste_allennlp.text.pieces import Arrays
from span_aste_allennlp.triplets.decoding import Choice, TripletDecoder

_NEGLIGIBLE = 0.01
_NAMED_PREFERENCE = 3.0  # a span tells a reader more than null does, so it may be less likely


class _Candidate(NamedTuple):
    probability: float
    pair: int
    target: list[int]  # its first and last words, which are -1 if it is implicit
    opinion: list[int]

    def agrees_with(self, other: _Candidate) -> bool:
        return _may_be_same(self.target, other.target) and _may_be_same(self.opinion, other.opinion)

    def merit(self) -> float:
        named = (self.target[0] >= 0) + (self.opinion[0] >= 0)
        return self.probability * _NAMED_PREFERENCE**named


@dataclass
class PointDecoder(TripletDecoder):
    """Pairs of one sentiment whose spans overlap, or are implicit, are one point, and add up.

    A point's log-odds are a weighted sum of those of its total and of its sentence's score for the
    sentiment. The likeliest point of a sentiment has `first_weights` and any other has
    `later_weights`, each with a constant last. `offsets` adds a constant by sentiment.

    Without a `threshold`, each sentiment has its own in `thresholds`, or else a half.
    """

    thresholds: dict[str, float] | None = None
    first_weights: tuple[float, float, float] = (0.5, 0.5, 0.0)
    later_weights: tuple[float, float, float] = (1.0, 0.0, 0.0)
    offsets: dict[str, float] | None = None

    def choose(self, outputs: Arrays, sentiments: Sequence[str]) -> list[Choice]:
        choices = []
        for pair, sentiment, is_first, own, sentence in self.points(outputs):
            name = sentiments[sentiment]
            confidence = self.confidence(name, is_first, own, sentence)
            if confidence > self._bar(name):
                choices.append((pair, sentiment, confidence))
        return sorted(choices, key=lambda choice: -choice[2])

    def _bar(self, sentiment: str) -> float:
        own = (self.thresholds or {}).get(sentiment, 0.5)
        return own if self.threshold is None else self.threshold

    def confidence(self, sentiment: str, is_first: bool, own: float, sentence: float) -> float:
        a, b, constant = self.first_weights if is_first else self.later_weights
        odds = a * own + b * sentence + constant + (self.offsets or {}).get(sentiment, 0)
        return 1 / (1 + math.exp(-odds))

    def points(self, outputs: Arrays) -> Iterator[tuple[int, int, bool, float, float]]:
        """Each point's pair and sentiment, whether it is the likeliest, and its two log-odds."""
        sentence_probs = outputs["sentence_probs"].tolist() if "sentence_probs" in outputs else None
        for (row, sentiment), candidates in _candidates(outputs).items():
            for rank, (total, best) in enumerate(sorted(_grouped(candidates), reverse=True)):
                sentence = sentence_probs[row][sentiment] if sentence_probs else total
                yield best.pair, sentiment, rank == 0, _log_odds(total), _log_odds(sentence)


def _candidates(outputs: Arrays) -> dict[tuple[int, int], list[_Candidate]]:
    """By row and sentiment, the likeliest first."""
    probs = outputs["pair_probs"][:, 1:]
    pairs, sentiments = np.nonzero(probs > _NEGLIGIBLE)
    order = np.argsort(-probs[pairs, sentiments], kind="stable")
    pairs, sentiments = pairs[order], sentiments[order]
    targets, opinions = outputs["pairs"][pairs].T
    columns = (
        outputs["targets"][targets, 0],
        sentiments,
        probs[pairs, sentiments],
        pairs,
        outputs["targets"][targets, 1:],
        outputs["opinions"][opinions, 1:],
    )
    found = defaultdict(list)
    for row, sentiment, *candidate in zip(*(column.tolist() for column in columns), strict=True):
        found[row, sentiment].append(_Candidate(*candidate))
    return found


def _grouped(candidates: list[_Candidate]) -> Iterator[tuple[float, _Candidate]]:
    """Each point's total probability, and the candidate that stands for it."""
    totals: list[float] = []
    leaders: list[_Candidate] = []
    for candidate in candidates:
        for index, leader in enumerate(leaders):
            if candidate.agrees_with(leader):
                totals[index] += candidate.probability
                leaders[index] = max(leader, candidate, key=_Candidate.merit)
                break
        else:
            totals.append(candidate.probability)
            leaders.append(candidate)
    return zip(totals, leaders, strict=True)


def _may_be_same(first: list[int], second: list[int]) -> bool:
    return first[0] < 0 or second[0] < 0 or (first[0] <= second[1] and second[0] <= first[1])


def _log_odds(probability: float) -> float:
    bounded = min(max(probability, _NEGLIGIBLE), 1 - _NEGLIGIBLE)
    return math.log(bounded / (1 - bounded))
