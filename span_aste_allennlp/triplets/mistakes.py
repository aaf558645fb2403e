"""Sorts the differences between gold and predicted triplets into kinds."""

from collections.abc import Callable, Collection, Hashable, Iterator
from typing import Any, NamedTuple

from span_aste_allennlp.records import Triplet
from span_aste_allennlp.triplets.matching import implicit_roles, loose_pairs

KINDS = {
    "missed": "A gold triplet with no prediction near it.",
    "spurious": "A prediction with no gold triplet near it.",
    "boundary": "The target and the opinion overlap the gold ones, but start or end elsewhere.",
    "sentiment": "The right target and opinion, with the wrong sentiment.",
    "category": "The right target, opinion and sentiment, in the wrong category.",
    "implicit": "The point was heard, but one side names words that the other leaves implicit.",
}
# In the order in which they are tried: a kind, and what two overlapping triplets share in it.
_STEPS: tuple[tuple[str | None, Callable[[Triplet], Hashable]], ...] = (
    (None, lambda triplet: triplet[:4]),
    ("category", lambda triplet: triplet[:3]),
    ("sentiment", lambda triplet: triplet[:2]),
    ("boundary", lambda triplet: (implicit_roles(triplet), triplet.sentiment)),
    ("boundary", implicit_roles),
    ("implicit", lambda triplet: triplet.sentiment),
)


class Mistake(NamedTuple):
    kind: str
    gold: Triplet | None
    predicted: Triplet | None


def mistakes_in(
    gold: Collection[Triplet],
    predicted: Collection[Triplet],
    unlabelled: Collection[str] = (),
    *,
    categories: bool = False,
) -> Iterator[Mistake]:
    """Each triplet without an exact match is in one mistake. Unlabelled roles are not compared."""
    ignored: dict[str, Any] = dict.fromkeys([*unlabelled, *([] if categories else ["category"])])
    wanted, found = (
        dict.fromkeys(triplet._replace(**ignored) for triplet in side) for side in (gold, predicted)
    )
    for kind, shared in _STEPS:
        for first, second in loose_pairs(wanted, found, shared).items():
            del wanted[first], found[second]
            if kind:
                yield Mistake(kind, first, second)
    yield from (Mistake("missed", triplet, None) for triplet in wanted)
    yield from (Mistake("spurious", None, triplet) for triplet in found)
