"""Cuts the sentence around a triplet into the stretches that are highlighted differently."""

from bisect import bisect_left, bisect_right
from itertools import pairwise
from typing import NamedTuple

from span_aste_allennlp.records import Record, Triplet, text_of
from span_aste_allennlp.text.segments import Segmenter

SIGNS = {"positive": "+", "negative": "−", "neutral": "○"}
IMPLICIT_TARGET = "(no target named)"
_CONTEXT_CHARACTERS = 120


class Passage(NamedTuple):
    edges: list[int]
    # A letter for each stretch between edges: (t)arget, (o)pinion, (b)oth, the (l)ink that joins
    # them, or (c)ontext. The style sheet knows the same letters.
    roles: str


class Passages:
    """The passages of one record."""

    def __init__(self, record: Record) -> None:
        self.text = text_of(record)
        segments = Segmenter().split({"text": self.text})
        later_starts = (segment.offsets[segment.owned.start][0] for segment in segments[1:])
        self._breaks = [0, *later_starts, len(self.text)]

    def around(self, triplet: Triplet) -> Passage:
        target, opinion = triplet.target, triplet.opinion
        marked = sorted({*(target or ()), *opinion})
        first, last = marked[0], marked[-1]
        start = self._breaks[bisect_right(self._breaks, first) - 1]
        end = self._breaks[bisect_left(self._breaks, last)]
        if first - start > _CONTEXT_CHARACTERS:
            start = self.text.find(" ", first - _CONTEXT_CHARACTERS, first) + 1 or first
        if end - last > _CONTEXT_CHARACTERS:
            end = max(self.text.rfind(" ", last, last + _CONTEXT_CHARACTERS), last)
        edges = sorted({start, *marked, last + len(self.text[last:end].rstrip())})

        def role(left: int, right: int) -> str:
            in_target = target is not None and target[0] <= left < target[1]
            if opinion[0] <= left < opinion[1]:
                return "b" if in_target else "o"
            return "t" if in_target else "l" if first <= left and right <= last else "c"

        return Passage(edges, "".join(role(*stretch) for stretch in pairwise(edges)))
