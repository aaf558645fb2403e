"""CSV and its relatives, as spreadsheets export them and as people type them."""

import csv
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

from span_aste_allennlp.errors import InputError, located
from span_aste_allennlp.formats.files.cells import Row, are_figures, column, filled, is_blank
from span_aste_allennlp.formats.files.columns import (
    Header,
    Heading,
    Wanted,
    find_heading,
    no_header,
    note_titles,
    numbered_heading,
)
from span_aste_allennlp.formats.files.entries import Located, failure, parse_each
from span_aste_allennlp.formats.files.slips import Slips
from span_aste_allennlp.formats.files.source import Source
from span_aste_allennlp.records import MAX_CHARACTERS

_ONE_COLUMN = "\x1f"
# The first wins a tie: a column's name is more likely to hold a comma than a tab or a semicolon.
_SEPARATORS = ["\t", ";", ",", "|"]
_QUOTE_REMEDY = 'close the quote, and write a quote inside a quoted text as ""'


@dataclass(frozen=True)
class _Reading:
    """A file's first lines, split at one separator."""

    separator: str
    is_spaced: bool  # a space follows each separator
    rows: list[Row]
    starts: list[int]  # the index of each row's first line, and of the line after the last
    heading: Heading | None

    @property
    def table(self) -> list[Row]:
        """The filled rows from the header on, or else from the first that is no title."""
        rows = [
            row for row in self.rows[self.heading.start if self.heading else 0 :] if filled(row)
        ]
        return rows if self.heading else rows[next((i for i, r in enumerate(rows) if r[1:]), 0) :]

    @property
    def evenness(self) -> float:
        """The share of rows that are as wide as the header."""
        header, *rows = self.table or [[]]
        return sum(len(row) == len(header) for row in rows) / max(len(rows), 1) if header[1:] else 0

    def is_prose(self, wanted: Wanted) -> bool:
        """Whether the separators may be the commas of sentences, which a table would cut short."""
        header, *rows = self.table
        if not self.is_spaced or any(are_figures(column(rows, i)) for i in range(len(header))):
            return False
        ends_in_text = self.heading is not None and any(
            self.heading.positions(each) == [len(header) - 1] for each in wanted.values()
        )
        return not ends_in_text or self.evenness < 0.5


def recognises(source: Source, wanted: Wanted) -> bool:
    """Tell a table from lines of prose, which have commas too."""
    reading = _best_reading(source, wanted)
    if not reading.table or len(reading.table[0]) < 2 or reading.is_prose(wanted):
        return False
    if reading.heading:
        return not reading.table[1:] or any(row[1:] for row in reading.table[1:])
    is_at_top = reading.table[0] == next(filter(filled, reading.rows))
    return (
        not reading.is_spaced and reading.evenness > 0.8 and (is_at_top or bool(reading.table[3:]))
    )


def read(source: Source, wanted: Wanted, has_header: bool = True) -> Iterator[Located]:
    reading = (
        _best_reading(source, wanted) if has_header else _reading_without_header(source, wanted)
    )
    heading = reading.heading
    if not any(map(filled, reading.rows)):
        return iter(())
    if heading is None:
        raise no_header(lambda row: source.place(reading.starts[row] + 1), reading.rows, wanted)
    where = source.place(reading.starts[heading.start] + 1)
    note_titles(heading, reading.rows, where)
    with located(where):
        header = Header(heading, wanted)
    return parse_each(_data_rows(source, reading, heading, header), header.record)


def _data_rows(
    source: Source, reading: _Reading, heading: Heading, header: Header
) -> Iterator[tuple[Any, str]]:
    start, separator = reading.starts[heading.stop], reading.separator
    slips = Slips(separator, reading.is_spaced, source.head[start:], heading.below)
    row_lines: list[str] = []

    def remembered(lines: Iterable[str]) -> Iterator[str]:
        for line in lines:
            row_lines.append(line)
            yield line

    lines = remembered(islice(source.lines(), start, None))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=reading.is_spaced, strict=True)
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
            row = row_lines[0].rstrip("\r\n").split(separator)
            if len(row) != header.width or any(cell.count('"') % 2 for cell in row):
                yield failure(where, f"a quote is out of place ({error}); {_QUOTE_REMEDY}")
                continue
        if len(row_lines) > 1 and slips.joins_rows(row, row_lines):
            raise InputError(
                f"{where}: a quote opens here and closes on line {start + reader.line_num}, "
                "around lines that look like rows; if they are, delete the opening quote, and if "
                "they are one text, save the table as .xlsx"
            )
        if not header.is_data(row):
            continue
        # A row with too many cells gets the header's own message.
        cells = row if is_blank(row[header.width :]) else []
        cut = next((i for i in header.keys if slips.cuts_short(cells, i, row_lines[0])), None)
        if cut is None:
            yield row, where
        else:
            yield failure(
                where,
                f"the text seems to run on into the next column ({row[cut + 1]!r:.60}); "
                "put double quotes around the whole text",
            )


def _best_reading(source: Source, wanted: Wanted) -> _Reading:
    """The separator under which the wanted columns appear, over the most even rows."""
    readings = [_reading(source, separator, wanted) for separator in _separators(source)]
    tables = [r for r in readings if r.table and len(r.table[0]) > 1]
    if headed := [r for r in tables if r.heading and not r.is_prose(wanted)]:
        return max(headed, key=_merit)
    single = _reading(source, _ONE_COLUMN, wanted)
    if single.heading or not tables:
        return single
    return max(tables, key=lambda reading: (reading.heading is not None, *_merit(reading)))


def _reading_without_header(source: Source, wanted: Wanted) -> _Reading:
    readings = (_reading(source, separator, None) for separator in _separators(source))
    tables = [r for r in readings if r.heading and len(r.heading.names) > 1]
    single = _reading(source, _ONE_COLUMN, None)
    if single.heading and single.heading.has(wanted):
        tables = [reading for reading in tables if not reading.is_prose(wanted)]
    return max(tables, key=_merit, default=single)


def _merit(reading: _Reading) -> tuple[float, bool]:
    return reading.evenness, not reading.is_spaced


def _separators(source: Source) -> list[str]:
    return [mark for mark in _SEPARATORS if any(mark in line for line in source.head)]


def _reading(source: Source, separator: str, wanted: Wanted | None) -> _Reading:
    rows, starts = _split(source, separator, False)
    heading = numbered_heading(rows) if wanted is None else find_heading(rows, wanted)
    top = rows[heading.start :] if heading else rows
    later_cells = [cell for cell in next((row for row in top if filled(row[1:])), [])[1:] if cell]
    is_spaced = bool(later_cells) and all(cell.startswith(" ") for cell in later_cells)
    if is_spaced:
        rows, starts = _split(source, separator, True)
        heading = numbered_heading(rows) if wanted is None else find_heading(rows, wanted)
    return _Reading(separator, is_spaced, rows, starts, heading)


def _split(source: Source, separator: str, is_spaced: bool) -> tuple[list[Row], list[int]]:
    # The limit is the whole process's. Texts somewhat past ours should get our own message.
    csv.field_size_limit(max(csv.field_size_limit(), 16 * MAX_CHARACTERS))
    reader = csv.reader(source.head, delimiter=separator, skipinitialspace=is_spaced)
    rows, starts = [], [0]
    with suppress(csv.Error):  # reading the rows in earnest reports it, with its line
        for row in reader:
            rows.append(row)
            starts.append(reader.line_num)
    return rows, starts
