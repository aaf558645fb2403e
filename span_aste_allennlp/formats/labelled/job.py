"""What a labelled format's reader is told, and what it tells the user afterwards."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from span_aste_allennlp.formats.files.entries import Located, parse_each
from span_aste_allennlp.formats.files.source import notes
from span_aste_allennlp.records import (
    SENTIMENTS,
    Record,
    Triplet,
    triplet_object,
)

Items = Iterable[tuple[Any, str]]
"""A file's lines, blank ones too, or its JSON objects, each with its place."""

_CONFLICT = "a label was left out, since it is conflict; to keep it, declare that sentiment"


class Unreviewed(dict[str, Any]):
    """A record that has a text, but no labels that anyone stands behind. It is never gold."""

    def __init__(self, record: Record, why: str) -> None:
        super().__init__(record)
        self.why = why


@dataclass
class Job:
    """The reading of one file."""

    name: str
    sentiments: Sequence[str] = SENTIMENTS
    doccano_offsets: str | None = None
    all_reviewed: bool = False  # the user vouches for items that show no sign of review
    needs_labels: bool = True  # False when only the texts are wanted
    _where: str = ""
    _remarks: Counter[str] = field(default_factory=Counter)
    _first: dict[str, str] = field(default_factory=dict)

    def remark(self, what: str) -> None:
        """Count something that happened to the item being parsed, to be told once at the end."""
        self._remarks[what] += 1
        self._first.setdefault(what, self._where)

    def parse_each(self, items: Items, parse: Callable[[Any], Record]) -> Iterator[Located]:
        """An entry for each item but a blank line, and then the remarks."""
        for item, self._where in items:
            if isinstance(item, str) and not item.strip():
                continue
            [entry] = parse_each([(item, self._where)], parse)
            if isinstance(entry.record, Unreviewed):
                self.remark(entry.record.why)
                if not self.needs_labels:
                    entry = entry._replace(record=dict(entry.record))
            yield entry
        if self.needs_labels:
            for what, count in self._remarks.items():
                notes.warning("%s: %s (%d in the file)", self._first[what], what, count)

    def without_conflicts(self, record: Record) -> Record:
        """The field's sets call mixed feelings `conflict`. Their spans stay, as mentions."""
        if "conflict" in map(str.lower, self.sentiments):
            return record
        triplets, record["triplets"] = record["triplets"], []
        for item in triplets:
            if item["sentiment"].lower() == "conflict":
                self.remark(_CONFLICT)
                keep_as_mentions(record, item)
            else:
                record["triplets"].append(item)
        return record


def record_of(text: str, triplets: Iterable[Triplet]) -> Record:
    return {"text": text, "triplets": [triplet_object(triplet, text) for triplet in triplets]}


def keep_as_mentions(record: Record, item: dict[str, Any]) -> None:
    """Keep the spans of a label that cannot be a triplet."""
    for role in ("target", "opinion"):
        if item[role]:
            record.setdefault(f"{role}s", []).append(item[role])
