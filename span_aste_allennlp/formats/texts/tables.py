"""Delimited text and workbooks."""

from collections.abc import Iterable, Iterator

from span_aste_allennlp.formats.files import delimited
from span_aste_allennlp.formats.files.columns import Column, Wanted
from span_aste_allennlp.formats.files.entries import Located
from span_aste_allennlp.formats.files.source import Source
from span_aste_allennlp.formats.files.table import table_entries
from span_aste_allennlp.formats.texts.columns import USUAL_NAMES, Request, answers, without
from span_aste_allennlp.records import ErrorRecord

SUFFIXES = (".csv", ".tsv")

_REMEDY = "name the text column with --text-column"
_BY_POSITION = "with --no-header, give the text's position, such as --text-column 2"
_TEXT_COLUMN = Column(
    "text",
    f"{_REMEDY} (by its position, with --no-header, if there is no header), "
    "or give --input-format lines if each line is a text",
    USUAL_NAMES,
)


def recognises(source: Source, request: Request) -> bool:
    return (
        source.is_workbook
        or source.suffix in SUFFIXES
        or request != Request()
        or delimited.recognises(source, _wanted(request))
    )


def read(source: Source, request: Request) -> Iterator[Located]:
    entries = table_entries(source, _wanted(request), request.has_header)
    return _each_answer(entries, request.names) if len(request.names) > 1 else entries


def _wanted(request: Request) -> Wanted:
    remedy = _REMEDY if request.has_header else _BY_POSITION
    if len(request.names) > 1:
        return {name: Column(name, remedy) for name in request.names}
    if request.names:
        return {"text": Column(request.names[0], remedy)}
    return {"text": _TEXT_COLUMN if request.has_header else Column("text", remedy)}


def _each_answer(entries: Iterable[Located], names: tuple[str, ...]) -> Iterator[Located]:
    for record, where in entries:
        if isinstance(record, ErrorRecord):
            yield Located(record, where)
        else:
            yield from answers(without(record, names), {key: record[key] for key in names}, where)
