"""Cuts the sentence around a triplet into the stretches that are highlighted differently."""

from bisect import bisect_left, bisect_right
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from span_aste_allennlp.records import Record, Triplet, text_of
from span_aste_allennlp.text.segments import Segmenter

SIGNS = {"positive": "+", "negative": "−", "neutral": "○"}
_CONTEXT_CHARACTERS = 120
_EVIDENCE_CHARACTERS = 1000


class Passage(NamedTuple):
    edges: list[int]
    # A letter for each stretch between edges: (t)arget, (o)pinion, (b)oth, the (l)ink that joins
    # them, (c)ontext, or the (s)entence that implies an opinion. The style sheet knows the same.
    roles: str


class Passages:
    """The passages of one record."""

    def __init__(self, record: Record) -> None:
        self.text = text_of(record)

    @cached_property
    def _breaks(self) -> list[int]:
        """Where sentences meet, for labels that do not give their own."""
        segments = Segmenter().split({"text": self.text})
        later_starts = (segment.offsets[segment.owned.start][0] for segment in segments[1:])
        return [0, *later_starts, len(self.text)]

    def around(self, triplet: Triplet) -> Passage:
        target, opinion, _, _, sentence = triplet
        marked = sorted({*(target or ()), *(opinion or ())})
        if not marked:
            return Passage(list(sentence or (0, len(self.text.rstrip()))), "s")
        first, last = marked[0], marked[-1]
        if sentence:
            start, end = min(sentence[0], first), max(sentence[1], last)
        else:
            start = self._breaks[bisect_right(self._breaks, first) - 1]
            end = self._breaks[bisect_left(self._breaks, last)]
        # With no opinion to point at, all of the sentence is the evidence.
        reach = _CONTEXT_CHARACTERS if opinion else _EVIDENCE_CHARACTERS
        if first - start > reach:
            start = self.text.find(" ", first - reach, first) + 1 or first
        if end - last > reach:
            end = max(self.text.rfind(" ", last, last + reach), last)
        edges = sorted({start, *marked, last + len(self.text[last:end].rstrip())})

        def role(left: int, right: int) -> str:
            in_target = target is not None and target[0] <= left < target[1]
            if opinion is None:
                return "t" if in_target else "s"
            if opinion[0] <= left < opinion[1]:
                return "b" if in_target else "o"
            return "t" if in_target else "l" if first <= left and right <= last else "c"

        return Passage(edges, "".join(role(*stretch) for stretch in pairwise(edges)))
