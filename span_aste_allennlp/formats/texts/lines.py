"""A text on each line."""

from collections.abc import Iterator

from span_aste_allennlp.formats.files.entries import Located
from span_aste_allennlp.formats.files.source import Source
from span_aste_allennlp.formats.texts.columns import Request


def recognises(source: Source, request: Request) -> bool:
    return True


def read(source: Source, request: Request) -> Iterator[Located]:
    return (Located({"text": line}, where) for line, where in source.filled_lines())
