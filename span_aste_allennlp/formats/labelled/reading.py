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
)
from span_aste_allennlp.formats.labelled.job import Job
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
LINE_FORMATS = (characters, phrases, hashes, acos)
JSON_FORMATS = (asote, gts, bartabsa, memd, label_studio)
_SAMPLE_LINES = 3
_NO_LABELS = re.compile(r"####\s*\[\s*\]\s*$")


def read_labelled(
    path: str | Path,
    sentiments: Sequence[str] = SENTIMENTS,
    *,
    skip_errors: bool = False,
    doccano_offsets: str | None = None,
) -> Iterator[Located]:
    """Checked records, each with `text` and `triplets`. The first bad one raises `InputError`.

    `skip_errors` leaves out, with a note, the error records that `--keep-going` wrote.
    """

    def check(record: Record) -> Record:
        if "triplets" not in record:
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
                "JSON records, ####, GTS, BARTABSA, ASOTE, or Label Studio's or doccano's JSON"
            )
        job = Job(source.name, sentiments, doccano_offsets)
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
        yield from stop_at_failure(at_least_one(parse_each(found, check), source.name))


def recognises(source: Source) -> bool:
    """Whether the file is in one of the labelled formats that are not JSON."""
    return _line_format(source.filled_head[:_SAMPLE_LINES]) is not None


def entries(source: Source) -> Iterator[Located]:
    """The records of a file that `recognises` accepts, or of a JSON file, for their texts."""
    job = Job(source.name, needs_labels=False)
    return (_read_json if json_items.recognises(source) else _read_lines)(source, job)


def read_hashes(source: Source) -> Iterator[Located]:
    return _read_lines(source, Job(source.name, needs_labels=False))


def read_json(source: Source) -> Iterator[Located]:
    return _read_json(source, Job(source.name, needs_labels=False))


def _line_format(lines: Sequence[str]) -> ModuleType | None:
    return next((module for module in LINE_FORMATS if any(map(module.recognises, lines))), None)


def _read_lines(source: Source, job: Job) -> Iterator[Located]:
    lines, read, sample = source.filled_lines(), [], []
    for line, where in lines:
        read.append((line, where))
        # Several formats write a line with no labels alike.
        if not _NO_LABELS.search(line):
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
    if any(doccano.has_our_labels(item) for item, _ in first) or (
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


def _refuse_other_kinds(record: Record) -> None:
    if _is_written_error(record):
        raise InputError(
            f"this is an error record from --keep-going ({record['error']!s:.200}); "
            "correct the input and extract again, or remove the line"
        )
    if "target_words" in record:
        raise InputError("this record holds sarcasm targets; give a file of triplets")
    if "annotation_id" in record:
        raise InputError("this is Label Studio's JSON-MIN, which lacks relations; export as JSON")
