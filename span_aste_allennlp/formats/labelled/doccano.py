"""doccano's JSON Lines export of a sequence labelling project that uses relations."""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate

import regex

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.formats.files.entries import Located, expecting
from span_aste_allennlp.formats.labelled.job import Items, Job, Unreviewed
from span_aste_allennlp.formats.labelled.relations import (
    Region,
    Relation,
    is_our_label,
    labels_object,
    own_keys,
    triplets_from_relations,
)
from span_aste_allennlp.records import Record, Span, Triplet, span_of, text_of
from span_aste_allennlp.triplets.listed import listed_triplets

_SHAPE = (
    'a doccano line has "text", "entities" with "id", "label", "start_offset" and "end_offset", '
    'and "relations" with "from_id", "to_id" and "type"'
)
_REMEDY = (
    "since doccano does not say whether anyone reviewed it; if you exported only approved "
    "documents, run span-aste convert with --all-reviewed"
)
_EMPTY = f"a document with no labels was left out, {_REMEDY}"
_UNCHANGED = f"a document that holds only the model's predictions was left out, {_REMEDY}"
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


def is_export(items: Sequence[Record]) -> bool:
    """Whether a file's first items come from labelling triplets, and not some other entities."""
    documents = [item for item in items if recognises(item)]
    entities = [entity for item in documents for entity in item["entities"]]
    if not entities:
        return any("Comments" in item for item in documents)
    return any(isinstance(item, dict) and is_our_label(item.get("label")) for item in entities)


def lacks_relations(item: Record) -> bool:
    """Whether imported predictions came back from a project that has no relations."""
    # doccano writes its keys after the imported ones, and extraction writes its own last.
    keys = [key for key in item if key in ("triplets", "label", "Comments")]
    return keys == ["triplets", "label", "Comments"]


def read(lines: Items, job: Job) -> Iterator[Located]:
    seen: dict[tuple[str, str], Record] = {}

    def parse(line: Record) -> Record:
        text = text_of(line)
        record = {key: line[key] for key in own_keys(line) if key not in ("entities", "relations")}
        with expecting(_SHAPE):
            entities = line["entities"]
            offsets = [(entity["start_offset"], entity["end_offset"]) for entity in entities]
            spans = _spans(text, offsets, job.doccano_offsets or _unit_of(text, offsets, job))
            regions = {e["id"]: Region(s, e["label"]) for e, s in zip(entities, spans, strict=True)}
            relations = [
                Relation((item["from_id"], item["to_id"]), [item["type"]])
                for item in line["relations"]
            ]
            triplets = triplets_from_relations(text, regions, relations)
            if not job.all_reviewed and (not entities or _is_prediction(line, triplets)):
                return Unreviewed(record, _UNCHANGED if entities else _EMPTY)
        labels = labels_object(text, regions.values(), triplets)
        if "id" in line and seen.setdefault((str(line["id"]), text), labels) != labels:
            raise InputError(
                "this document came before with other labels; use one annotator's file, or "
                "remove the wrong line"
            )
        return record | labels

    return job.parse_each(lines, parse)


def _is_prediction(line: Record, triplets: Sequence[Triplet]) -> bool:
    """Whether the labels only repeat the triplets that were imported with the document."""
    imported = listed_triplets(line)
    if any(triplet.category for triplet in triplets) and (
        {triplet.category for triplet in triplets} != {triplet.category for triplet in imported}
    ):
        return False

    def points(found: Sequence[Triplet]) -> set[tuple[object, ...]]:
        return {(*triplet[:2], triplet.sentiment[:3].lower()) for triplet in found}

    # An import may have left out the implicit triplets, which need labels of their own.
    explicit = [triplet for triplet in imported if triplet.target and triplet.opinion]
    return "triplets" in line and points(explicit) <= points(triplets) <= points(imported)


def _spans(text: str, offsets: list[Span], unit: str) -> tuple[Span, ...]:
    positions = OFFSET_UNITS[unit](text)
    for start, end in offsets:
        if not 0 <= start < end < len(positions):
            raise InputError(
                f"the span from {start} to {end} is empty, backwards or outside the text, "
                f"which is {len(positions) - 1} long in {unit}; label it again"
            )
    return tuple(span_of({"start": positions[a], "end": positions[b]}, text) for a, b in offsets)


def _unit_of(text: str, offsets: list[Span], job: Job) -> str:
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
    job.remark(f"only offsets in {fitting[0]} fit the words, so they are read as that")
    return fitting[0]
