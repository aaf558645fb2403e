"""What a page holds: the texts, and the findings that point into them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.formats.files.json_items import to_json
from span_aste_allennlp.records import Record, Span, Triplet, labels_of
from span_aste_allennlp.report.passages import SIGNS, Passages
from span_aste_allennlp.summary.names import folded, merge_plurals
from span_aste_allennlp.triplets.mistakes import KINDS, mistakes_in
from span_aste_allennlp.triplets.scoring import Counts, count_triplets, triplet_metrics

_NO_GROUP = "(empty)"
_NO_TARGET, _NO_OPINION = "(no target named)", "(implied)"


class _Finding(NamedTuple):
    record: int
    topic: str  # what is ranked: a target, or a kind of mistake
    phrase: str  # what is listed beside it: an opinion, or the mistake's target
    lines: list[list[Any]]  # each a caption, a sentiment's number, a passage and a category


@dataclass
class _Collection:
    sentiments: Sequence[str]
    group_by: str | None
    records: list[list[str]] = field(default_factory=list)  # text and group
    findings: list[_Finding] = field(default_factory=list)
    keys: dict[str, None] = field(default_factory=dict)
    record_count: int = 0

    def add(self, record: Record, found: list[tuple[str, str, dict[str, Triplet | None]]]) -> None:
        """Take a record's findings, each a topic, a phrase, and triplets by their captions."""
        self.record_count += 1
        self.keys.update(dict.fromkeys(record))
        if not found:
            return
        passages = Passages(record)
        for topic, phrase, triplets in found:
            lines = [
                [
                    caption,
                    self.sentiments.index(triplet.sentiment),
                    *passages.around(triplet),
                    triplet.category,
                ]
                for caption, triplet in triplets.items()
                if triplet
            ]
            self.findings.append(_Finding(len(self.records), topic, phrase, lines))
        self.records.append([record["text"], self._group_of(record)])

    def contents(self, **headings: object) -> Record:
        if self.group_by is not None and self.group_by not in self.keys:
            raise InputError(
                f"no record has the column {self.group_by!r}; "
                f"give --group-by one of {list(self.keys)!r:.300}"
            )
        return headings | {
            "groupBy": self.group_by,
            "sentiments": [[name, SIGNS.get(name)] for name in self.sentiments],
            "records": self.records,
            "findings": self.findings,
        }

    def _group_of(self, record: Record) -> str:
        if self.group_by is None:
            return ""
        value = record.get(self.group_by)
        shown = "" if value is None else value if isinstance(value, str) else to_json(value)
        return shown.strip() or _NO_GROUP


def opinion_contents(
    records: Iterable[Record], sentiments: Sequence[str], group_by: str | None = None
) -> Record:
    """Each triplet, under its category if any has one, and under its target."""
    collection = _Collection(sentiments, group_by)
    for record in records:
        text, triplets = record["text"], labels_of(record, sentiments).triplets
        collection.add(
            record,
            [
                (_name(t.target, text), _name(t.opinion, text, _NO_OPINION), {"": t})
                for t in triplets
            ],
        )
    names = merge_plurals(finding.topic for finding in collection.findings)
    collection.findings = [f._replace(topic=names[f.topic]) for f in collection.findings]
    return collection.contents(
        title="What people praise and complain about",
        summary=f"Opinions were found in {len(collection.records):,} of "
        f"{collection.record_count:,} texts.",
        words={"topic": "target", "finding": "mention", "phrase": "opinion"},
        notes=[[_NO_TARGET, "These sentences praise or complain without naming the thing."]],
        byCategory=any(finding.lines[0][-1] for finding in collection.findings),
    )


def mistake_contents(
    pairs: Iterable[tuple[Record, Record]], sentiments: Sequence[str], group_by: str | None = None
) -> Record:
    """Each difference between a gold and a predicted record, under its kind."""
    collection = _Collection(sentiments, group_by)
    counts: Counts = Counter()
    for gold, predicted in pairs:
        text = gold["text"]
        wanted, found = labels_of(gold, sentiments), labels_of(predicted, sentiments)
        counts.update(count_triplets(wanted, found, text))
        findings = []
        categories = all(triplet.category for triplet in (*wanted.triplets, *found.triplets))
        for kind, first, second in mistakes_in(
            wanted.triplets, found.triplets, wanted.unlabelled, categories=categories
        ):
            target = next(triplet.target for triplet in (first, second) if triplet)
            findings.append((kind, _name(target, text), {"Gold": first, "Predicted": second}))
        collection.add(predicted | gold, findings)
    metrics = triplet_metrics(counts)
    return collection.contents(
        title="Errors by kind",
        summary="{aste_correct:,} of {aste_gold:,} gold triplets were found, in {aste_predicted:,} "
        "predictions. Precision {aste_precision:.3f}, recall {aste_recall:.3f}, "
        "F1 {aste_f1:.3f}. By the loose match, F1 is {loose_f1:.3f}.".format(**metrics),
        words={"topic": "kind", "finding": "error", "phrase": "target"},
        notes=list(KINDS.items()),
        byCategory=False,
    )


def _name(span: Span | None, text: str, implicit: str = _NO_TARGET) -> str:
    return implicit if span is None else folded(text[slice(*span)])
