"""Dice, and the task's other scores."""

from collections import Counter
from collections.abc import Collection

from span_aste_allennlp.sarcasm.answers import OUTSIDE
from span_aste_allennlp.triplets.scoring import Counts, ratio

# Counts are whole numbers, so that their sums do not depend on order.
_UNIT = 10**12


def dice(gold: Collection[str], predicted: Collection[str]) -> float:
    return 2 * len({*gold} & {*predicted}) / (len(gold) + len(predicted))


def count_answer(gold: Collection[str], predicted: Collection[str]) -> Counts:
    score = round(_UNIT * dice(gold, predicted))
    is_named = OUTSIDE not in gold and OUTSIDE not in predicted
    return Counter(
        comments=1,
        dice=score,
        exact=int(score == _UNIT),
        named=int(is_named),
        named_dice=score * is_named,
    )


def sarcasm_metrics(counts: Counts) -> dict[str, float]:
    """`named_dice` leaves out each comment that either side calls OUTSIDE."""
    return {
        "dice": ratio(counts["dice"], _UNIT * counts["comments"]),
        "exact_match": ratio(counts["exact"], counts["comments"]),
        "named_dice": ratio(counts["named_dice"], _UNIT * counts["named"]),
        "named_count": counts["named"],
        "comment_count": counts["comments"],
    }
