"""Pairs gold and predicted triplets by where they lie, without comparing each with each."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from operator import attrgetter

from span_aste_allennlp.records import MAX_CHARACTERS, Span, Triplet, overlap

_WHOLE_TEXT = (0, MAX_CHARACTERS)
_Window = tuple[list[tuple[int, int]], range]


def evidence(triplet: Triplet) -> Span:
    """The opinion, or else the sentence that it is implied in, or else the whole text."""
    return triplet.opinion or triplet.sentence or _WHOLE_TEXT


def loose_pairs(
    gold: Iterable[Triplet],
    predicted: Iterable[Triplet],
    kind: Callable[[Triplet], Hashable] = attrgetter("sentiment"),
) -> dict[Triplet, Triplet]:
    """Give each gold triplet at most one prediction of its kind, the explicit ones first.

    Their evidence must overlap, and so must their targets if the gold names one.
    """
    groups: dict[Hashable, dict[tuple[bool, bool], _Unmatched]] = defaultdict(dict)
    for triplet in sorted(set(predicted), key=_explicit_first):
        groups[kind(triplet)].setdefault(implicit_roles(triplet), _Unmatched()).add(triplet)
    pairs = {}
    for wanted in sorted(set(gold), key=_explicit_first):
        group = groups[kind(wanted)]
        # An equal prediction goes before all others, so that right answers always score 1.
        found = wanted if wanted in group.get(implicit_roles(wanted), ()) else None
        found = found or next((t for pool in group.values() for t in pool.near(wanted)), None)
        if found:
            group[implicit_roles(found)].remove(found)
            pairs[wanted] = found
    return pairs


def implicit_roles(triplet: Triplet) -> tuple[bool, bool]:
    return triplet.opinion is None, triplet.target is None


def _explicit_first(triplet: Triplet) -> tuple[object, ...]:
    where = evidence(triplet), triplet.target or ()
    return implicit_roles(triplet), where, triplet.sentiment, triplet.category or ""


class _Shelf:
    """Numbered spans in order of their starts, with a row for each doubling of length."""

    def __init__(self) -> None:
        self._rows: dict[int, list[tuple[int, int]]] = defaultdict(list)

    def add(self, span: Span, number: int) -> None:
        insort(self._row(span), (span[0], number))

    def remove(self, span: Span, number: int) -> None:
        row = self._row(span)
        del row[bisect_left(row, (span[0], number))]

    def windows(self, span: Span) -> list[_Window]:
        """The part of each row that can reach the span."""
        return [
            (row, range(bisect_left(row, (span[0] - 2**bits,)), bisect_left(row, (span[1],))))
            for bits, row in sorted(self._rows.items())
        ]

    def _row(self, span: Span) -> list[tuple[int, int]]:
        return self._rows[(span[1] - span[0]).bit_length()]


class _Unmatched:
    """Predictions that are still free, found by their evidence or by their target."""

    def __init__(self) -> None:
        self._triplets: list[Triplet] = []
        self._numbers: dict[Triplet, int] = {}
        self._by_evidence, self._by_target = _Shelf(), _Shelf()

    def __contains__(self, triplet: Triplet) -> bool:
        return triplet in self._numbers

    def add(self, triplet: Triplet) -> None:
        number = self._numbers[triplet] = len(self._triplets)
        self._triplets.append(triplet)
        for shelf, span in self._places(triplet):
            shelf.add(span, number)

    def remove(self, triplet: Triplet) -> None:
        number = self._numbers.pop(triplet)
        for shelf, span in self._places(triplet):
            shelf.remove(span, number)

    def near(self, gold: Triplet) -> Iterator[Triplet]:
        choices = (shelf.windows(span) for shelf, span in self._places(gold))
        for row, window in min(choices, key=lambda windows: sum(len(w) for _, w in windows)):
            for index in window:
                found = self._triplets[row[index][1]]
                if overlap(evidence(gold), evidence(found)) and (
                    gold.target is None or (found.target and overlap(gold.target, found.target))
                ):
                    yield found

    def _places(self, triplet: Triplet) -> Iterator[tuple[_Shelf, Span]]:
        yield self._by_evidence, evidence(triplet)
        if triplet.target:
            yield self._by_target, triplet.target
