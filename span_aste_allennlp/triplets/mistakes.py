"""Sorts the differences between gold and predicted triplets into kinds."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from span_aste_allennlp.records import Triplet, overlap

KINDS = {
    "missed": "A gold triplet with no prediction near it.",
    "spurious": "A prediction with no gold triplet near it.",
    "boundary": "The target and the opinion overlap the gold ones, but start or end elsewhere.",
    "sentiment": "The right target and opinion, with the wrong sentiment.",
}


class Mistake(NamedTuple):
    kind: str
    gold: Triplet | None
    predicted: Triplet | None


def mistakes_in(gold: Iterable[Triplet], predicted: Iterable[Triplet]) -> Iterator[Mistake]:
    """Each triplet without an exact match is in one mistake."""
    all_gold, all_predicted = dict.fromkeys(gold), dict.fromkeys(predicted)
    wanted = {triplet: None for triplet in all_gold if triplet not in all_predicted}
    found = {triplet: None for triplet in all_predicted if triplet not in all_gold}
    # Looking up by position keeps a long text linear.
    at_position = defaultdict(list)
    for triplet in found:
        for position in range(*triplet.opinion):
            at_position[position].append(triplet)
    for kind, fits in (("sentiment", _has_same_spans), ("boundary", _overlaps)):
        for triplet in list(wanted):
            near = (other for i in range(*triplet.opinion) for other in at_position[i])
            if matches := [other for other in near if other in found and fits(triplet, other)]:
                match = next((m for m in matches if m.sentiment == triplet.sentiment), matches[0])
                del wanted[triplet], found[match]
                yield Mistake(kind, triplet, match)
    yield from (Mistake("missed", triplet, None) for triplet in wanted)
    yield from (Mistake("spurious", None, triplet) for triplet in found)


def _has_same_spans(first: Triplet, second: Triplet) -> bool:
    return first[:2] == second[:2]


def _overlaps(first: Triplet, second: Triplet) -> bool:
    """Whether the targets overlap, given that the opinions do."""
    if first.target is None or second.target is None:
        return first.target == second.target
    return overlap(first.target, second.target)
