"""Reads labelled data in whichever format it has."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from types import ModuleType

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.formats.files import json_items
from span_aste_allennlp.formats.files.entries import (
    Located,
    at_least_one,
    parse_each,
    stop_at_failure,
)
from span_aste_allennlp.formats.files.source import HEAD_LINES, Source, notes, open_source
from span_aste_allennlp.formats.labelled import (
    acos,
    asote,
    bartabsa,
    characters,
    doccano,
    gts,
    hashes,
    label_studio,
    memd,
    phrases,
    semeval_2022,
    semeval_xml,
)
from span_aste_allennlp.formats.labelled.job import Job, Unreviewed
from span_aste_allennlp.records import (
    SENTIMENTS,
    ErrorRecord,
    Record,
    has_sentiment,
    labels_of,
    sentiment_named,
    text_of,
)

# A format is a module with `recognises(line or JSON object)` and `read(items, job)`.
# The first that recognises the start of a file reads it.
LINE_FORMATS = (semeval_xml, characters, phrases, hashes, acos)
JSON_FORMATS = (asote, gts, bartabsa, memd, semeval_2022, label_studio)
_SAMPLE_LINES = 3
_NO_LABELS = re.compile(r"####\s*\[\s*\]\s*$")


def read_labelled(
    path: str | Path,
    sentiments: Sequence[str] = SENTIMENTS,
    *,
    skip_errors: bool = False,
    doccano_offsets: str | None = None,
    all_reviewed: bool = False,
    keep_unreviewed: bool = False,
    keep_going: bool = False,
) -> Iterator[Located]:
    """Checked records, each with `text` and `triplets`. The first bad one raises `InputError`.

    `skip_errors` leaves out, with a note, the error records that `--keep-going` wrote.
    `keep_going` leaves out each bad record, with a note.
    `all_reviewed` trusts items from an annotation tool that show no sign of review. Any that are
    not trusted are left out with a note, or with `keep_unreviewed` come as `Unreviewed` texts.
    """

    def check(record: Record) -> Record:
        if isinstance(record, Unreviewed):
            record["text"] = text_of(record)
            return record
        _refuse_other_kinds(record)
        labels_of(record, sentiments)
        for triplet in record["triplets"]:
            if has_sentiment(triplet, sentiments):
                triplet["sentiment"] = sentiment_named(triplet["sentiment"], sentiments)
        return record | {"text": text_of(record)}

    with open_source(path) as source:
        if source.is_workbook:
            raise InputError(
                f"{source.name} is a workbook or an archive; labelled data must be text: "
                "JSON records, ####, or another of the formats in docs/labelled.md"
            )
        job = Job(source.name, sentiments, doccano_offsets, all_reviewed)
        if json_items.recognises(source):
            found = _read_json(source, job)
        elif source.suffix == ".csv" and not recognises(source):
            raise InputError(
                f"{source.name}: triplets cannot be read from CSV; extract to a .jsonl file instead"
            )
        else:
            found = _read_lines(source, job)
        if skip_errors:
            found = _without_errors(found, source.name)
        found = parse_each(found, check)
        if keep_going:
            found = _without_failures(found)
        checked = stop_at_failure(at_least_one(found, source.name))
        has_labels, why = False, ""
        for entry in checked:
            if isinstance(entry.record, Unreviewed):
                why = why or f"{entry.where}: {entry.record.why}"
                if not keep_unreviewed:
                    continue
            else:
                has_labels = True
            yield entry
        if not has_labels:
            raise InputError(f"{why}. No other record of the file has labels either")


def recognises(source: Source) -> bool:
    """Whether the file is in one of the labelled formats that are not JSON."""
    return _line_format(source.filled_head[:_SAMPLE_LINES]) is not None


def entries(source: Source) -> Iterator[Located]:
    """The records of a file that `recognises` accepts, or of a JSON file, for their texts."""
    job = Job(source.name, needs_labels=False)
    return (_read_json if json_items.recognises(source) else _read_lines)(source, job)


def _line_format(lines: Sequence[str]) -> ModuleType | None:
    return next((module for module in LINE_FORMATS if any(map(module.recognises, lines))), None)


def _read_lines(source: Source, job: Job) -> Iterator[Located]:
    numbered = enumerate(source.lines(), 1)
    lines = ((line.rstrip("\r\n"), source.place(number)) for number, line in numbered)
    read, sample = [], []
    for line, where in lines:
        read.append((line, where))
        # Several formats write a line with no labels alike.
        if line.strip() and not _NO_LABELS.search(line):
            sample.append(line)
        if len(sample) == _SAMPLE_LINES:
            break
    yield from (_line_format(sample) or hashes).read(chain(read, lines), job)


def _read_json(source: Source, job: Job) -> Iterator[Located]:
    """Our own records as they are, and other systems' turned into ours."""
    items = json_items.read(source)
    first = list(islice(items, HEAD_LINES))
    foreign = [item for item, _ in first if "triplets" not in item]
    items = chain(first, items)
    for module in JSON_FORMATS:
        if any(map(module.recognises, foreign)):
            return module.read(items, job)
    # Predictions that were imported into doccano come back beside its labels, and must not win.
    if doccano.is_export([item for item, _ in first]) or (
        job.needs_labels and any(map(doccano.recognises, foreign))
    ):
        return doccano.read(items, job)
    return items


def _is_written_error(record: Record) -> bool:
    return record.keys() == {"error"} and not isinstance(record, ErrorRecord)


def _without_errors(entries: Iterable[Located], name: str) -> Iterator[Located]:
    skipped = 0
    for entry in entries:
        if _is_written_error(entry.record):
            skipped += 1
        else:
            yield entry
    if skipped:
        notes.warning("%s: error records left out: %d", name, skipped)


def _without_failures(entries: Iterable[Located]) -> Iterator[Located]:
    for entry in entries:
        if isinstance(entry.record, ErrorRecord):
            notes.warning("left out %s", entry.record["error"])
        else:
            yield entry


def _refuse_other_kinds(record: Record) -> None:
    # The first two may hold imported predictions under "triplets", which are not their labels.
    if "annotation_id" in record and ("triplets" not in record or "lead_time" in record):
        raise InputError("this is Label Studio's JSON-MIN, which lacks relations; export as JSON")
    if doccano.lacks_relations(record):
        raise InputError(
            "this comes from a doccano project without relations, so its triplets are the ones "
            "that were imported; label them in a project that uses relations"
        )
    if _is_written_error(record):
        raise InputError(
            f"this is an error record from --keep-going ({record['error']!s:.200}); "
            "correct the input and extract again, or remove the line"
        )
    if "target_words" in record and "triplets" not in record:
        raise InputError("this record holds sarcasm targets; give a file of triplets")
