"""Writes records in a chosen format."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from span_aste_allennlp.errors import InputError, located
from span_aste_allennlp.formats.files.entries import Located
from span_aste_allennlp.formats.files.json_items import to_json
from span_aste_allennlp.formats.labelled import bartabsa, gts, hashes, label_studio
from span_aste_allennlp.formats.labelled.sarcasm import write_submission
from span_aste_allennlp.formats.results.losses import noting_losses
from span_aste_allennlp.formats.results.spreadsheet import write_csv
from span_aste_allennlp.records import Record


def write_jsonl(records: Iterable[Record], stream: TextIO) -> None:
    _write_lines(map(to_json, records), stream)


def _write_lines(lines: Iterable[str], stream: TextIO) -> None:
    for line in lines:
        stream.write(line + "\n")


def _write_array(items: Iterable[Any], stream: TextIO) -> None:
    stream.write("[")
    for index, item in enumerate(items):
        stream.write((",\n" if index else "\n") + to_json(item))
    stream.write("\n]\n")


class Output(NamedTuple):
    write: Callable[[Iterable[Any], TextIO], None]
    # Makes what `write` takes from a record and its number, or raises `InputError`.
    render: Callable[[Record, int], Any] | None = None
    commands: tuple[str, ...] = ("convert",)
    suffix: str | None = None  # an output of this name has the format by default
    kept_keys: tuple[str, ...] | None = None  # of a format that holds little but words and spans


OUTPUTS = {
    "jsonl": Output(write_jsonl, commands=("extract", "convert")),
    "csv": Output(write_csv, commands=("extract", "convert"), suffix=".csv"),
    "submission": Output(write_submission, commands=("extract",)),
    "hashes": Output(_write_lines, hashes.render, suffix=".txt", kept_keys=("domain",)),
    "gts": Output(_write_array, gts.render, kept_keys=("id",)),
    "bartabsa": Output(_write_array, bartabsa.render, kept_keys=()),
    "label-studio": Output(_write_array, label_studio.render),
}
RECORD_FORMATS = tuple(name for name in OUTPUTS if "extract" in OUTPUTS[name].commands)
LABELLED_FORMATS = tuple(name for name in OUTPUTS if "convert" in OUTPUTS[name].commands)
_UNWRITTEN_SUFFIXES = (".xlsx", ".xls", ".ods", ".tsv", ".parquet", ".gz", ".zip", ".xml")


def format_for(path: str | Path | None, choices: Sequence[str]) -> str:
    """The format that an output's name asks for. JSON Lines is the default."""
    suffix = Path(path or "").suffix.lower()
    named = next((name for name in choices if OUTPUTS[name].suffix == suffix), None)
    if named is None and suffix in _UNWRITTEN_SUFFIXES:
        raise InputError(f"{path}: {suffix} files cannot be written; name a .csv or .jsonl file")
    return named or "jsonl"


def write_records(records: Iterable[Record], stream: TextIO, output_format: str) -> None:
    numbered = (Located(record, f"record {number}") for number, record in enumerate(records, 1))
    write_labelled(numbered, stream, output_format)


def write_labelled(entries: Iterable[Located], stream: TextIO, output_format: str) -> None:
    """Write checked records. A label that the format cannot hold raises `InputError`."""
    output = OUTPUTS[output_format]
    if output.kept_keys is not None:
        entries = noting_losses(entries, output_format, output.kept_keys)

    def items() -> Iterator[Any]:
        for number, (record, where) in enumerate(entries):
            if output.render is None:
                yield record
            else:
                with located(where):
                    item = output.render(record, number)
                yield item

    output.write(items(), stream)
