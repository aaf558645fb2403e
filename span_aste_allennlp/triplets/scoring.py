"""Gold and predicted labels to counts, and counts to metrics. Counts add up across texts."""

from collections import Counter
from collections.abc import Iterable
from collections.abc import Set as AbstractSet
from operator import attrgetter
from typing import Any

from span_aste_allennlp.records import ROLES, Labels, Span, Triplet
from span_aste_allennlp.triplets.matching import loose_pairs

Counts = Counter[str]
_TOTALS = ("gold", "predicted", "correct")
_RECALLED_SENTIMENTS = ("positive", "negative")
# The views that mean nothing in a text where nobody marked the role.
_VIEWS_OF_ROLE = {
    "target": ("ate", "triplet_ate", "multi_word_target", "explicit"),
    "opinion": ("ote", "triplet_ote", "multi_word_opinion", "explicit"),
}


def count_triplets(gold: Labels, predicted: Labels, text: str) -> Counts:
    """Count the matches in one text. A triplet that is listed twice counts once."""
    counts = Counter(["texts", *(f"texts_with_unlabelled_{role}s" for role in gold.unlabelled)])

    def add(name: str, wanted: AbstractSet[Any], found: AbstractSet[Any]) -> None:
        totals = len(wanted), len(found), len(wanted & found)
        counts.update({f"{name}_{key}": n for key, n in zip(_TOTALS, totals, strict=True)})

    wanted, found = comparable(gold, predicted)
    gold_views, predicted_views = _views(wanted, gold, text), _views(found, predicted, text)
    unmarked = {name for role in gold.unlabelled for name in _VIEWS_OF_ROLE[role]}
    for name in gold_views.keys() - unmarked:
        add(name, gold_views[name], predicted_views[name])
    if all(triplet.category is not None for triplet in gold.triplets):
        add("quad", *comparable(gold, predicted, categories=True))
    counts.update(_count_loose(_points(gold), _points(predicted)))
    return counts


def comparable(
    gold: Labels, predicted: Labels, *, categories: bool = False
) -> tuple[set[Triplet], set[Triplet]]:
    """Both sides' triplets, cut down until an exact match is an equal triplet.

    A role that the gold leaves unlabelled is not compared. The sentence stays only where there is
    no span, and there the two sentences need only overlap.
    """

    def cut(triplet: Triplet) -> Triplet:
        target = None if "target" in gold.unlabelled else triplet.target
        opinion = None if "opinion" in gold.unlabelled else triplet.opinion
        category = triplet.category if categories else None
        sentence = None if target or opinion else triplet.sentence
        return Triplet(target, opinion, triplet.sentiment, category, sentence)

    def spanless(triplets: Iterable[Triplet]) -> list[Triplet]:
        return [triplet for triplet in triplets if not (triplet.target or triplet.opinion)]

    wanted, found = set(map(cut, gold.triplets)), set(map(cut, predicted.triplets))
    pairs = loose_pairs(spanless(wanted), spanless(found), attrgetter("sentiment", "category"))
    return wanted, (found - set(pairs.values())) | pairs.keys()


def count_pruning(gold: Labels, predicted: Labels) -> Counts:
    """Count the gold triplets whose labelled spans all survived pruning."""
    triplets = {triplet[:3] for triplet in gold.triplets}
    kept = sum(
        ("target" in gold.unlabelled or target in predicted.target_pool)
        and ("opinion" in gold.unlabelled or opinion in predicted.opinion_pool)
        for target, opinion, _ in triplets
    )
    return Counter(pruning_gold=len(triplets), pruning_kept=kept)


def triplet_metrics(counts: Counts) -> dict[str, float]:
    """Micro precision, recall and F1 of each view, and the triplet counts behind them.

    What the gold cannot measure is left out, since 0 would blame the model.
    """
    names = [*_views(set(), Labels(), ""), "loose", *(["quad"] if counts["quad_gold"] else [])]
    metrics: dict[str, float] = {}
    unlabelled = {}
    for role in ROLES:
        if texts := counts[key := f"texts_with_unlabelled_{role}s"]:
            unlabelled[key] = texts
            if texts == counts["texts"]:
                names = [name for name in names if name not in _VIEWS_OF_ROLE[role]]
    for name in names:
        gold, predicted, correct = (counts[f"{name}_{key}"] for key in _TOTALS)
        metrics[f"{name}_precision"] = ratio(correct, predicted)
        metrics[f"{name}_recall"] = ratio(correct, gold)
        metrics[f"{name}_f1"] = ratio(2 * correct, gold + predicted)
    for name in (f"loose_{sentiment}" for sentiment in _RECALLED_SENTIMENTS):
        metrics[f"{name}_recall"] = ratio(counts[f"{name}_correct"], counts[f"{name}_gold"])
    if counts["pruning_gold"]:
        metrics["pruning_recall"] = counts["pruning_kept"] / counts["pruning_gold"]
    return metrics | {f"aste_{key}": counts[f"aste_{key}"] for key in _TOTALS} | unlabelled


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def _points(labels: Labels) -> set[Triplet]:
    """The triplets as the loose match sees them: one point, in however many categories."""
    return {
        Triplet(target, opinion, sentiment, sentence=None if opinion else sentence)
        for target, opinion, sentiment, _, sentence in labels.triplets
    }


def _count_loose(wanted: set[Triplet], found: set[Triplet]) -> Counts:
    heard = loose_pairs(wanted, found)
    counts = Counter(loose_gold=len(wanted), loose_predicted=len(found), loose_correct=len(heard))
    counts.update(f"loose_{triplet.sentiment}_gold" for triplet in wanted)
    counts.update(f"loose_{triplet.sentiment}_correct" for triplet in heard)
    return counts


def _views(triplets: set[Triplet], labels: Labels, text: str) -> dict[str, AbstractSet[Any]]:
    def is_multi_word(span: Span | None) -> bool:
        return span is not None and len(text[span[0] : span[1]].split()) > 1

    long_targets = {triplet for triplet in triplets if is_multi_word(triplet.target)}
    long_opinions = {triplet for triplet in triplets if is_multi_word(triplet.opinion)}
    return {
        "aste": triplets,
        "ate": labels.targets.keys(),
        "ote": labels.opinions.keys(),
        "triplet_ate": {triplet.target for triplet in triplets if triplet.target},
        "triplet_ote": {triplet.opinion for triplet in triplets if triplet.opinion},
        "single_word": triplets - long_targets - long_opinions,
        "multi_word": long_targets | long_opinions,
        "multi_word_target": long_targets,
        "multi_word_opinion": long_opinions,
        "explicit": {triplet for triplet in triplets if triplet.target and triplet.opinion},
    }
