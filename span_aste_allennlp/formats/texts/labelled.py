"""The labelled formats that are not JSON, such as `####` lines, read for their texts."""

from collections.abc import Iterator

from span_aste_allennlp.formats.files import json_items
from span_aste_allennlp.formats.files.entries import Located
from span_aste_allennlp.formats.files.source import Source
from span_aste_allennlp.formats.labelled import reading
from span_aste_allennlp.formats.texts.columns import Request


def recognises(source: Source, request: Request) -> bool:
    if source.is_workbook or source.suffix == ".csv" or json_items.recognises(source):
        return False
    return reading.recognises(source)


def read(source: Source, request: Request) -> Iterator[Located]:
    return reading.entries(source)
