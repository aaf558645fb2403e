"""The formats of texts. To add one, write a module like `lines` and give it a line here."""

from collections.abc import Iterator
from typing import Protocol

from span_aste_allennlp.formats.files.entries import Located
from span_aste_allennlp.formats.files.source import Source
from span_aste_allennlp.formats.texts import json_records, labelled, lines, parquet, tables
from span_aste_allennlp.formats.texts.columns import Request


class InputFormat(Protocol):
    def recognises(self, source: Source, request: Request) -> bool:
        """Judge by `suffix`, `first_bytes` or `head`, which leave the file unread."""

    def read(self, source: Source, request: Request) -> Iterator[Located]:
        """A record with `text` for each text, and `failure(where, cause)` for a bad one."""


# By their names in --input-format. The first that recognises a file reads it. Binary formats come
# first, since the others decode the file to look at it.
INPUT_FORMATS: dict[str, InputFormat] = {
    "parquet": parquet,
    "json": json_records,
    "hashes": labelled,
    "table": tables,
    "lines": lines,
}
