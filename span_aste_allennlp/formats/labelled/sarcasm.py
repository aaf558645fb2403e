"""Sarcasm targets: the ALTA 2019 tables, tables of phrases, our records, and submissions."""

import csv
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TextIO

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.formats.files import delimited, json_items
from span_aste_allennlp.formats.files.columns import Column, Wanted
from span_aste_allennlp.formats.files.entries import (
    Located,
    at_least_one,
    parse_each,
    stop_at_failure,
)
from span_aste_allennlp.formats.files.source import open_source
from span_aste_allennlp.formats.files.table import table_entries
from span_aste_allennlp.formats.labelled import reading
from span_aste_allennlp.formats.results.spreadsheet import safe_cell
from span_aste_allennlp.records import ErrorRecord, Record
from span_aste_allennlp.sarcasm.answers import OUTSIDE, answer_of, as_answer, with_answer, words_in

_HEADER = "the header must be ID,Comment,Prediction, or have Target in the place of Prediction"
_COMMENT = {"text": Column("Comment", _HEADER, guesses=("Sarcastic Comment", "text"))}
_ID = {"ID": Column("ID", "a submission's header is ID,Prediction")}


def recognises(path: str | Path) -> bool:
    """Triplet files have no header, and their records have no `target_words`."""
    if not Path(path).is_file():
        return False
    with open_source(path) as source:
        if not source.is_workbook and reading.recognises(source):
            return False
        if source.is_workbook or source.suffix in (".csv", ".tsv"):
            return True
        if json_items.recognises(source):
            return any("target_words" in item for item, _ in [next(json_items.read(source))])
        return delimited.recognises(source, _COMMENT) and "####" not in source.filled_head[0]


def read_sarcasm(path: str | Path) -> Iterator[Located]:
    """Checked records with `text` and `target_words`."""
    return stop_at_failure(parse_each(_answers(path, _COMMENT), _with_comment))


def read_answers(path: str | Path) -> Iterator[Located]:
    """Records with `target_words`, from predictions or from a submission, which has no text."""
    return stop_at_failure(_answers(path, _ID))


def id_of(record: Record) -> str | None:
    key = _key(record, "id")
    return None if key is None else str(record[key]).strip()


def write_submission(records: Iterable[Record], stream: TextIO) -> None:
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(["ID", "Prediction"])
    for record in records:
        if isinstance(record, ErrorRecord):
            raise InputError(f"{record['error']}; a submission needs every row")
        if id_of(record) is None or "target_words" not in record:
            raise InputError("a submission needs a sarcasm model, and an input with an ID column")
        writer.writerow(map(safe_cell, (id_of(record), " ".join(record["target_words"]))))


def _answers(path: str | Path, wanted: Wanted) -> Iterator[Located]:
    with open_source(path) as source:
        if not source.is_workbook and json_items.recognises(source):
            entries = parse_each(json_items.read(source), _from_record)
        else:
            entries = parse_each(table_entries(source, wanted), _from_row)
        yield from at_least_one(entries, source.name)


def _from_record(record: Record) -> Record:
    return record | {"target_words": answer_of(record)}


def _from_row(row: Record) -> Record:
    words_key, phrases_key = _key(row, "prediction"), _key(row, "target")
    key = words_key or phrases_key
    if key is None:
        raise InputError(f"the header above this row names no column of answers; {_HEADER}")
    cell = row.pop(key)
    if not cell.strip():
        raise InputError(f"{key} is empty; write {OUTSIDE} where the comment names no target")
    if words_key:
        return row | {"target_words": as_answer(cell.split())}
    # Joshi's lists may hold "Outside" beside named targets.
    phrases = (phrase for phrase in cell.split(",") if phrase.strip().upper() != OUTSIDE)
    return row | {"target_words": as_answer(word for part in phrases for word in words_in(part))}


def _with_comment(record: Record) -> Record:
    record = with_answer(record, record["target_words"])
    if not any(map(str.isprintable, record["text"].split())):
        raise InputError("the comment is empty; fill it in or remove the row")
    return record


def _key(record: Record, name: str) -> str | None:
    return next((key for key in record if key.strip().lower() == name), None)
