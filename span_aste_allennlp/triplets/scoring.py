"""Gold and predicted labels to counts, and counts to metrics. Counts add up across texts."""

from collections import Counter
from collections.abc import Set as AbstractSet
from typing import Any

from span_aste_allennlp.records import Labels, Span, Triplet

Counts = Counter[str]


def count_triplets(gold: Labels, predicted: Labels, text: str) -> Counts:
    """Count exact matches in one text. A triplet that is listed twice counts once."""
    counts: Counts = Counter()
    wanted, found = _views(gold, text), _views(predicted, text)
    for name in wanted:
        counts[f"{name}_gold"] = len(wanted[name])
        counts[f"{name}_predicted"] = len(found[name])
        counts[f"{name}_correct"] = len(wanted[name] & found[name])
    return counts


def count_pruning(gold: Labels, predicted: Labels) -> Counts:
    """Count the gold triplets whose two spans both survived pruning."""
    kept = sum(
        target in predicted.target_pool and opinion in predicted.opinion_pool
        for target, opinion, *_ in gold.triplets
    )
    return Counter(pruning_gold=len(gold.triplets), pruning_kept=kept)


def triplet_metrics(counts: Counts) -> dict[str, float]:
    """Micro precision, recall and F1 of each view, and the triplet counts behind them."""
    metrics: dict[str, float] = {}
    for name in _views(Labels(), ""):
        gold, predicted, correct = (counts[f"{name}_{n}"] for n in ("gold", "predicted", "correct"))
        metrics[f"{name}_precision"] = ratio(correct, predicted)
        metrics[f"{name}_recall"] = ratio(correct, gold)
        metrics[f"{name}_f1"] = ratio(2 * correct, gold + predicted)
    if counts["pruning_gold"]:
        metrics["pruning_recall"] = counts["pruning_kept"] / counts["pruning_gold"]
    return metrics | {key: counts[key] for key in ("aste_gold", "aste_predicted", "aste_correct")}


def _views(labels: Labels, text: str) -> dict[str, AbstractSet[Any]]:
    def is_multi_word(span: Span | None) -> bool:
        return span is not None and len(text[span[0] : span[1]].split()) > 1

    triplets: set[Triplet] = {Triplet(*triplet[:3]) for triplet in labels.triplets}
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
        "explicit": {triplet for triplet in triplets if triplet.target},
    }


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0
