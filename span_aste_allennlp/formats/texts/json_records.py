"""JSON of any layout, other systems' labelled JSON included."""

from collections.abc import Iterator

from span_aste_allennlp.formats.files import json_items
from span_aste_allennlp.formats.files.entries import Located
from span_aste_allennlp.formats.files.source import Source
from span_aste_allennlp.formats.labelled import reading
from span_aste_allennlp.formats.texts import tables
from span_aste_allennlp.formats.texts.columns import Request
from span_aste_allennlp.formats.texts.keys import with_texts


def recognises(source: Source, request: Request) -> bool:
    is_table = source.is_workbook or source.suffix in tables.SUFFIXES
    return not is_table and json_items.recognises(source)


def read(source: Source, request: Request) -> Iterator[Located]:
    items = reading.entries(source) if json_items.recognises(source) else json_items.read(source)
    return with_texts(items, request.names)
