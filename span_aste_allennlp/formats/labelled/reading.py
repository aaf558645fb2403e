"""Reads labelled data in whichever format it has."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.formats.files import json_items
from span_aste_allennlp.formats.files.entries import (
    Located,
    at_least_one,
    parse_each,
    stop_at_failure,
)
from span_aste_allennlp.formats.files.source import HEAD_LINES, Source, notes, open_source
from span_aste_allennlp.formats.labelled import asote, bartabsa, doccano, gts, hashes, label_studio
from span_aste_allennlp.records import (
    SENTIMENTS,
    ErrorRecord,
    Record,
    labels_of,
    sentiment_named,
    text_of,
)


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
            if triplet["opinion"] is not None:
                triplet["sentiment"] = sentiment_named(triplet["sentiment"], sentiments)
        return record | {"text": text_of(record)}

    with open_source(path) as source:
        if source.is_workbook:
            raise InputError(
                f"{source.name} is a workbook or an archive; labelled data must be text: "
                "JSON records, ####, GTS, BARTABSA, ASOTE, or Label Studio's or doccano's JSON"
            )
        if json_items.recognises(source):
            entries = read_json(source, needs_labels=True, doccano_offsets=doccano_offsets)
        elif source.suffix == ".csv" and not hashes.recognises(source):
            raise InputError(
                f"{source.name}: triplets cannot be read from CSV; extract to a .jsonl file instead"
            )
        else:
            entries = read_hashes(source)
        if skip_errors:
            entries = _without_errors(entries, source.name)
        yield from stop_at_failure(at_least_one(parse_each(entries, check), source.name))


def read_hashes(source: Source) -> Iterator[Located]:
    return parse_each(source.filled_lines(), hashes.parse)


def read_json(
    source: Source, *, needs_labels: bool = False, doccano_offsets: str | None = None
) -> Iterator[Located]:
    """Our own records as they are, and other systems' turned into ours."""
    items = json_items.read(source)
    first = list(islice(items, HEAD_LINES))
    foreign = [item for item, _ in first if "triplets" not in item]
    items = chain(first, items)
    if any(map(asote.recognises, foreign)):
        return asote.read(items)
    if any(map(gts.recognises, foreign)):
        return parse_each(items, gts.parse)
    if any(map(bartabsa.recognises, foreign)):
        return parse_each(items, bartabsa.parse)
    if any(map(label_studio.recognises, foreign)):
        return label_studio.read(items, source.name)
    # Predictions that were imported into doccano come back beside its labels, and must not win.
    if any(doccano.has_our_labels(item) for item, _ in first) or (
        needs_labels and any(map(doccano.recognises, foreign))
    ):
        return doccano.read(items, source.name, doccano_offsets)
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
