"""Reads a table, whether it is delimited text or a workbook."""

from collections.abc import Iterator
from pathlib import Path

from span_aste_allennlp.formats.files import delimited, workbook
from span_aste_allennlp.formats.files.columns import Wanted
from span_aste_allennlp.formats.files.entries import Located, at_least_one, stop_at_failure
from span_aste_allennlp.formats.files.source import Source, open_source


def read_table(path: str | Path, wanted: Wanted) -> Iterator[Located]:
    """A record of strings for each row. The first bad row raises `InputError`."""
    with open_source(path) as source:
        yield from stop_at_failure(at_least_one(table_entries(source, wanted), source.name))


def table_entries(source: Source, wanted: Wanted, has_header: bool = True) -> Iterator[Located]:
    return (workbook if source.is_workbook else delimited).read(source, wanted, has_header)
