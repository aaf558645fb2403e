"""Counts of what labelled files hold, and of the sentences that they share."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from span_aste_allennlp.formats import read_labelled
from span_aste_allennlp.formats.labelled.tokenised import words_of
from span_aste_allennlp.records import ROLES, Labels, Record, Span, Triplet, labels_of, overlap
from span_aste_allennlp.text.leaks import sentence_key
from span_aste_allennlp.text.words import words_touching
from span_aste_allennlp.triplets.listed import listed_triplets, unpaired_spans


def inspect_files(
    paths: Sequence[str | Path], sentiments: Sequence[str], max_span_width: int
) -> dict[str, Any]:
    """Check the files and report on each, under its path."""
    reports: dict[str, Any] = {}
    keys: dict[str, Counter[str]] = {}
    for name in dict.fromkeys(map(str, paths)):
        counts: Counter[str] = Counter()
        by_sentiment = Counter(dict.fromkeys(sentiments, 0))
        by_category: Counter[str] = Counter()
        keys[name] = Counter()
        for record, _ in read_labelled(name, sentiments):
            triplets = [t for t in listed_triplets(record) if t.sentiment in sentiments]
            counts.update(_count(record, triplets, labels_of(record, sentiments), max_span_width))
            by_sentiment.update(triplet.sentiment for triplet in triplets)
            by_category.update(triplet.category for triplet in triplets if triplet.category)
            # A text with no letter or digit has nothing but itself to be compared by.
            keys[name][sentence_key(record["text"]) or record["text"]] += 1
        repeats = keys[name].total() - len(keys[name])
        reports[name] = {
            **counts,
            "repeated_sentences": repeats,
            "sentiments": dict(by_sentiment),
            "categories": dict(by_category.most_common()),
        }
    for name, report in reports.items():
        report["sentences_shared_with"] = {
            other: sum(times for key, times in keys[name].items() if key in keys[other])
            for other in keys
            if other != name
        }
    return reports


def _count(
    record: Record, triplets: list[Triplet], labels: Labels, max_span_width: int
) -> dict[str, int]:
    spans = {*labels.targets, *labels.opinions}
    words = words_of(record, spans)

    def width(span: Span | None) -> int:
        return len(words_touching(words, span)) if span else 0

    widths = [max(width(triplet.target), width(triplet.opinion)) for triplet in triplets]
    missing = {role: sum(getattr(t, role) is None for t in triplets) for role in ROLES}
    return {
        "sentences": 1,
        "triplets": len(triplets),
        "single_word": sum(widest <= 1 for widest in widths),
        "multi_word": sum(widest > 1 for widest in widths),
        "targets": len(labels.targets),
        "opinions": len(labels.opinions),
        "sentences_without_triplets": int(not triplets),
        "targets_without_opinions": len(unpaired_spans(record, "target")),
        **{f"implicit_{role}s": missing[role] * (role not in labels.unlabelled) for role in ROLES},
        **{f"unlabelled_{role}s": missing[role] * (role in labels.unlabelled) for role in ROLES},
        "overlapping_triplets": sum(overlap(t, o) for t, o, *_ in triplets if t and o),
        "over_wide_spans": sum(width(span) > max_span_width for span in spans),
        "over_wide_triplets": sum(widest > max_span_width for widest in widths),
        "repeated_triplets": len(triplets) - len(labels.triplets),
    }
