"""doccano's JSON Lines export of a sequence labelling project that uses relations."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate

import regex

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.formats.files.entries import Located, expecting, parse_each
from span_aste_allennlp.formats.files.source import notes
from span_aste_allennlp.formats.labelled.job import Items, Job
from span_aste_allennlp.formats.labelled.relations import (
    Region,
    Relation,
    labels_from_relations,
    own_keys,
    role_named,
)
from span_aste_allennlp.records import Record, Span, span_of, text_of

_SHAPE = (
    'a doccano line has "text", "entities" with "id", "label", "start_offset" and "end_offset", '
    'and "relations" with "from_id", "to_id" and "type"'
)
_MID_WORD = regex.compile(r"(?<=[\p{L}\p{N}])[\p{L}\p{N}]")


def _utf16_positions(text: str) -> list[int]:
    return [i for i, c in enumerate(text + " ") for _ in range(2 if c > "\uffff" else 1)]


# For each offset, the code point that it means. The editor counts UTF-16 units, or graphemes if
# the project says so, and imported labels keep their own count. An export does not say which.
OFFSET_UNITS: dict[str, Callable[[str], Sequence[int]]] = {
    "utf-16": _utf16_positions,
    "graphemes": lambda text: [0, *accumulate(map(len, regex.findall(r"\X", text)))],
    "code-points": lambda text: range(len(text) + 1),
}


def recognises(item: Record) -> bool:
    return all(isinstance(item.get(key), list) for key in ("entities", "relations"))


def has_our_labels(item: Record) -> bool:
    return recognises(item) and any(
        isinstance(entity, dict) and role_named(entity.get("label")) for entity in item["entities"]
    )


def read(lines: Items, job: Job) -> Iterator[Located]:
    name, unit = job.name, job.doccano_offsets
    inferred: Counter[str] = Counter()
    seen: dict[tuple[str, str], Record] = {}
    empty = 0

    def parse(line: Record) -> Record:
        nonlocal empty
        text = text_of(line)
        with expecting(_SHAPE):
            entities = line["entities"]
            offsets = [(entity["start_offset"], entity["end_offset"]) for entity in entities]
            spans = _spans(text, offsets, unit or _unit_of(text, offsets, inferred))
            regions = {e["id"]: Region(s, e["label"]) for e, s in zip(entities, spans, strict=True)}
            relations = [
                Relation((item["from_id"], item["to_id"]), [item["type"]])
                for item in line["relations"]
            ]
            labels = labels_from_relations(text, regions, relations)
        if "id" in line and seen.setdefault((str(line["id"]), text), labels) != labels:
            raise InputError(
                "this document came before with other labels; use one annotator's file, or "
                "remove the wrong line"
            )
        empty += not entities
        others = {key: line[key] for key in own_keys(line) if key not in ("entities", "relations")}
        return others | labels

    yield from parse_each(lines, parse)
    for found, count in inferred.items():
        notes.warning(
            "%s: in %d of its documents only offsets in %s fit the words, so they are read as that",
            *(name, count, found),
        )
    if empty:
        notes.warning(
            "%s: no labels in %d of its documents, which will teach that they hold no opinion; "
            'if they were not reviewed, use "Export only approved documents"',
            *(name, empty),
        )


def _spans(text: str, offsets: list[Span], unit: str) -> tuple[Span, ...]:
    positions = OFFSET_UNITS[unit](text)
    for start, end in offsets:
        if not 0 <= start < end < len(positions):
            raise InputError(
                f"the span from {start} to {end} is empty, backwards or outside the text, "
                f"which is {len(positions) - 1} long in {unit}; label it again"
            )
    return tuple(span_of({"start": positions[a], "end": positions[b]}, text) for a, b in offsets)


def _unit_of(text: str, offsets: list[Span], inferred: Counter[str]) -> str:
    """Any unit if all agree, else the only one that leaves every span on whole words."""
    readings: dict[tuple[Span, ...] | None, str] = {}
    for unit in OFFSET_UNITS:
        try:
            readings.setdefault(_spans(text, offsets, unit), unit)
        except InputError:
            readings.setdefault(None, unit)
    if len(readings) == 1:
        return next(iter(readings.values()))
    fitting = [
        unit
        for spans, unit in readings.items()
        if spans and not any(_MID_WORD.match(text, edge) for span in spans for edge in span)
    ]
    if len(fitting) != 1:
        raise InputError(
            "its offsets depend on how emoji and line ends are counted, and the words do not show "
            "how; run span-aste convert with --doccano-offsets utf-16, or graphemes if the project "
            "counts grapheme clusters as one character"
        )
    inferred[fitting[0]] += 1
    return fitting[0]
