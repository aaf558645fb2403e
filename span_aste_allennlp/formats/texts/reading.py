"""Reads texts to extract from, in whichever format they come."""

from collections.abc import Iterator
from pathlib import Path

from span_aste_allennlp.formats.files import documents
from span_aste_allennlp.formats.files.entries import (
    Located,
    at_least_one,
    parse_each,
    stop_at_failure,
)
from span_aste_allennlp.formats.files.source import Source, open_source
from span_aste_allennlp.formats.texts import lines, tables
from span_aste_allennlp.formats.texts.columns import Request
from span_aste_allennlp.formats.texts.input_formats import INPUT_FORMATS, InputFormat
from span_aste_allennlp.formats.texts.options import TextOptions
from span_aste_allennlp.records import Record, text_of


def read_texts(path: str | Path, options: TextOptions | None = None) -> Iterator[Located]:
    """Records that have a text."""
    options = options or TextOptions()
    request = Request(tuple(dict.fromkeys(options.text_columns or ())), not options.no_header)
    with open_source(path, options.encoding) as source:
        documents.refuse_binary(source)
        name = options.input_format
        entries = (INPUT_FORMATS[name] if name else _format_of(source, request)).read(
            source, request
        )
        entries = at_least_one(parse_each(entries, _checked), source.name)
        yield from entries if options.keep_going else stop_at_failure(entries)


def _format_of(source: Source, request: Request) -> InputFormat:
    found = next(each for each in INPUT_FORMATS.values() if each.recognises(source, request))
    # Only these two would take any text for theirs.
    if found in (tables, lines) and not source.is_workbook:
        documents.refuse_markup(source)
    return found


def _checked(record: Record) -> Record:
    text_of(record)
    return record
