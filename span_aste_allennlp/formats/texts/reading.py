"""Reads texts to extract from, in whichever format they come."""

from collections.abc import Iterator
from pathlib import Path

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.formats.files import delimited, json_items
from span_aste_allennlp.formats.files.columns import Column, Wanted
from span_aste_allennlp.formats.files.entries import (
    Located,
    at_least_one,
    free_name,
    parse_each,
    stop_at_failure,
)
from span_aste_allennlp.formats.files.source import Source, open_source
from span_aste_allennlp.formats.files.table import table_entries
from span_aste_allennlp.formats.labelled import hashes
from span_aste_allennlp.formats.labelled.reading import read_hashes, read_json
from span_aste_allennlp.formats.texts.options import TextOptions
from span_aste_allennlp.records import Record, text_of

_REMEDY = "name the text column with --text-column"
_TEXT_COLUMN = Column(
    "text",
    f"{_REMEDY}, or give --input-format lines if each line is a text",
    guesses=(
        *("sentence", "review", "comment", "feedback", "tweet", "message", "body", "content"),
        *("texts", "sentences", "reviews", "comments"),
        *(
            "review text",
            "review body",
            "review content",
            "comment text",
            "sarcastic comment",
            "full text",
        ),
    ),
)
# The keys that extraction writes, and what their lists hold.
_LABEL_KEYS = {"triplets": dict, "targets": dict, "opinions": dict, "target_words": str}


def read_texts(
    path: str | Path,
    options: TextOptions | None = None,
) -> Iterator[Located]:
    """Records that have a text."""
    options = options or TextOptions()
    text_column = options.text_columns[-1] if options.text_columns else None
    keep_going, input_format = options.keep_going, options.input_format
    wanted = {"text": _TEXT_COLUMN if text_column is None else Column(text_column, _REMEDY)}
    with open_source(path) as source:
        input_format = input_format or _format_of(source, wanted, text_column)
        if input_format == "table":
            entries = table_entries(source, wanted)
        elif input_format == "json":
            entries = parse_each(read_json(source), lambda item: _with_text(item, text_column))
        elif input_format == "hashes":
            entries = read_hashes(source)
        else:
            entries = parse_each(source.filled_lines(), lambda line: {"text": line})
        entries = at_least_one(parse_each(entries, _checked), source.name)
        yield from entries if keep_going else stop_at_failure(entries)


def _format_of(source: Source, wanted: Wanted, text_column: str | None) -> str:
    if source.is_workbook or source.suffix in (".csv", ".tsv"):
        return "table"
    if json_items.recognises(source):
        return "json"
    if hashes.recognises(source):
        return "hashes"
    return "table" if text_column is not None or delimited.recognises(source, wanted) else "lines"


def _with_text(record: Record, text_key: str | None) -> Record:
    if text_key is None and not record.keys().isdisjoint(("text", "sentence", "tokens")):
        return record
    if text_key not in record:
        raise InputError(
            f'the record has no "{text_key or "text"}"; its keys are {list(record)!r:.200}; '
            "name the one that holds the text with --text-column"
        )
    names = {"text": free_name("text", record), text_key: "text"}
    return {names.get(key, key): value for key, value in record.items()}


def _checked(record: Record) -> Record:
    """Check the text, and move aside a user's own value that the labels would overwrite."""
    text_of(record)
    for key, kind in _LABEL_KEYS.items():
        value = record.get(key, [])
        if not isinstance(value, list) or not all(isinstance(item, kind) for item in value):
            record[free_name(key, record)] = value
            del record[key]
    return record
