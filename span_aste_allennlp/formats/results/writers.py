"""Writes records in a chosen format."""

from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path
from typing import Any, TextIO

from span_aste_allennlp.errors import InputError, located
from span_aste_allennlp.formats.files.entries import Located, parse_each, stop_at_failure
from span_aste_allennlp.formats.files.json_items import to_json
from span_aste_allennlp.formats.labelled import bartabsa, gts, hashes, label_studio
from span_aste_allennlp.formats.labelled.sarcasm import write_submission
from span_aste_allennlp.formats.results.spreadsheet import write_csv
from span_aste_allennlp.records import Record

RECORD_FORMATS = ("jsonl", "csv", "submission")
LABELLED_FORMATS = ("jsonl", "csv", "hashes", "gts", "bartabsa", "label-studio")

_BY_SUFFIX = {".csv": "csv", ".txt": "hashes"}
_UNWRITTEN_SUFFIXES = (".xlsx", ".xls", ".ods", ".tsv", ".parquet", ".gz", ".zip")


def format_for(path: str | Path | None, choices: Sequence[str]) -> str:
    """The format that an output's name asks for. JSON Lines is the default."""
    suffix = Path(path or "").suffix.lower()
    if suffix in _UNWRITTEN_SUFFIXES:
        raise InputError(f"{path}: {suffix} files cannot be written; name a .csv or .jsonl file")
    named = _BY_SUFFIX.get(suffix, "jsonl")
    return named if named in choices else "jsonl"


def write_jsonl(records: Iterable[Record], stream: TextIO) -> None:
    for record in records:
        stream.write(to_json(record) + "\n")


def write_records(records: Iterable[Record], stream: TextIO, output_format: str) -> None:
    {"jsonl": write_jsonl, "csv": write_csv, "submission": write_submission}[output_format](
        records, stream
    )


def write_labelled(entries: Iterable[Located], stream: TextIO, output_format: str) -> None:
    """Write checked records. A label that the format cannot hold raises `InputError`."""
    if output_format in RECORD_FORMATS:
        write_records((record for record, _ in entries), stream, output_format)
    elif output_format == "hashes":
        for record, where in entries:
            with located(where):
                stream.write(hashes.render(record) + "\n")
    else:
        numbers = count()
        render = {
            "gts": lambda r: gts.render(r, next(numbers)),
            "bartabsa": bartabsa.render,
            "label-studio": label_studio.render,
        }
        items = stop_at_failure(parse_each(entries, render[output_format]))
        _write_array((item for item, _ in items), stream)


def _write_array(items: Iterable[Any], stream: TextIO) -> None:
    stream.write("[")
    for index, item in enumerate(items):
        stream.write((",\n" if index else "\n") + to_json(item))
    stream.write("\n]\n")
