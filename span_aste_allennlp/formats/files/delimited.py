"""CSV and its relatives, as spreadsheets export them and as people type them."""

import csv
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.formats.files.columns import (
    Row,
    Wanted,
    find_header,
    header_at,
    is_blank,
    no_header,
)
from span_aste_allennlp.formats.files.entries import Located, failure, parse_each
from span_aste_allennlp.formats.files.source import Source, notes
from span_aste_allennlp.records import MAX_CHARACTERS

# A column's name is more likely to hold a comma than a tab or a semicolon.
_SEPARATORS = ["\t", ";", ",", "|"]
_ONE_COLUMN = "\x1f"
_SNIFFED_CHARACTERS = 2000
_QUOTE_REMEDY = 'close the quote, and write a quote inside a quoted text as ""'


def recognises(source: Source, wanted: Wanted) -> bool:
    """Tell a table from lines of prose, which have commas too. It takes two signs of three."""
    found = find_header(_head_rows(source), wanted)
    start = found if found is not None else next(i for i, s in enumerate(source.head) if s.strip())
    dialect = _dialect(source.head[start])
    header, *rows = islice(filter(None, _rows_from(source, start, dialect)), 6)
    has_even_rows = bool(rows) and all(len(row) == len(header) for row in rows)
    signs = [found is not None, has_even_rows, not dialect["skipinitialspace"]]
    return len(header) > 1 and sum(signs) >= 2


def read(source: Source, wanted: Wanted) -> Iterator[Located]:
    head = _head_rows(source)
    start = find_header(head, wanted)
    if start is None:
        raise no_header(source.name, head, wanted)
    header = header_at(head, start, wanted, source.place(start + 1))
    return parse_each(_data_rows(source, start, header.width), header.record)


def _data_rows(source: Source, start: int, width: int) -> Iterator[tuple[Any, str]]:
    dialect = _dialect(source.head[start])
    row_lines: list[str] = []

    def remembered(lines: Iterable[str]) -> Iterator[str]:
        for line in lines:
            row_lines.append(line)
            yield line

    reader = csv.reader(remembered(islice(source.lines(), start, None)), strict=True, **dialect)
    is_header = True
    while True:
        row_lines.clear()
        where = source.place(start + reader.line_num + 1)
        try:
            row = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if len(row_lines) > 1:
                # No later row can be trusted to start where it seems to.
                raise InputError(
                    f"{where}: a quote that opens in this row is not closed properly by line "
                    f"{start + reader.line_num} ({error}); {_QUOTE_REMEDY}"
                ) from None
            # In a typed row such as `7,"Fresh" is a stretch`, the quotes belong to the text.
            row = row_lines[0].rstrip("\r\n").split(dialect["delimiter"])
            if not is_header and (len(row) != width or any(cell.count('"') % 2 for cell in row)):
                yield failure(where, f"a quote is out of place ({error}); {_QUOTE_REMEDY}")
                continue
        if len(row_lines) > 1 and _are_rows(row_lines, dialect["delimiter"], width):
            notes.warning(
                "%s: a quoted text runs over %d lines that look like rows; if they are, %s",
                *(where, len(row_lines), _QUOTE_REMEDY),
            )
        if not is_header and not is_blank(row):
            yield row, where
        is_header = False


def _are_rows(lines: list[str], separator: str, width: int) -> bool:
    """Two stray quotes make one valid cell of all that lies between them."""
    return width > 1 and all(
        line.count(separator) >= width - 1 and (separator == "\t" or line[0].isdigit())
        for line in lines
    )


def _head_rows(source: Source) -> list[Row]:
    """Each of the first lines, split as it would be if it were the header."""
    # The limit is the whole process's. Texts somewhat past ours should get our own message.
    csv.field_size_limit(max(csv.field_size_limit(), 16 * MAX_CHARACTERS))
    return [
        next(_rows_from(source, start, _dialect(line)), [])
        for start, line in enumerate(source.head)
    ]


def _rows_from(source: Source, start: int, dialect: dict[str, Any]) -> Iterator[Row]:
    return csv.reader((line[:MAX_CHARACTERS] for line in source.head[start:]), **dialect)


def _dialect(header: str) -> dict[str, Any]:
    """Sniff the header alone: the punctuation of the texts below it would mislead."""
    sniffer = csv.Sniffer()
    sniffer.preferred = _SEPARATORS
    try:
        found = sniffer.sniff(header[:_SNIFFED_CHARACTERS].rstrip("\r\n"), "".join(_SEPARATORS))
    except csv.Error:
        return {"delimiter": _ONE_COLUMN, "skipinitialspace": False}
    return {"delimiter": found.delimiter, "skipinitialspace": bool(found.skipinitialspace)}
