"""Finds a table's header among its first rows, and names each later row's cells."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.formats.files import survey
from span_aste_allennlp.formats.files.cells import (
    Row,
    cannot_be_texts,
    column,
    filled,
    is_blank,
    is_figure,
    is_sentence,
    listing,
    loosely,
)
from span_aste_allennlp.formats.files.entries import free_names
from span_aste_allennlp.formats.files.source import notes
from span_aste_allennlp.records import Record


@dataclass(frozen=True)
class Column:
    """A column that a table must have."""

    name: str
    remedy: str  # what to do when it is missing
    guesses: Sequence[str] = ()  # usual names of a text column, tried when its name is not there


Wanted = Mapping[str, Column]
"""The columns to find, by the key that each gets in a record."""


@dataclass(frozen=True)
class Heading:
    """Rows that may be a table's header, and a sample of those below."""

    start: int  # the index of its first row
    stop: int  # the index of the first row of data
    names: Row
    rows: Sequence[Row]
    below: Sequence[Row]

    def positions(self, wanted: Column) -> list[int]:
        """Where a column may be: under its exact name, else a loose one, else a guess."""
        if found := self._named(str.strip, [wanted.name]) or self._named(loosely, [wanted.name]):
            return [] if wanted.guesses and self._is_data(found[0]) else found
        if not self.stop and len(self.names) == 1 and wanted.name == "text":
            return [0]  # the only column of a table with no header
        guessed = self._named(loosely, wanted.guesses)
        if guessed and self._is_data(guessed[0]):
            return []
        return [index for index in guessed if not cannot_be_texts(column(self.below, index))]

    def has(self, wanted: Wanted) -> bool:
        return all(map(self.positions, wanted.values()))

    def _named(self, spelling: Callable[[str], str], names: Sequence[str]) -> list[int]:
        spelled = set(map(spelling, names))
        for row in (self.names, *self.rows) if len(self.rows) > 1 else [self.names]:
            if found := [index for index, cell in enumerate(row) if spelling(cell) in spelled]:
                return found
        return []

    def _is_data(self, position: int) -> bool:
        """`1,review,The soup was cold.` is no header, though it has a usual name."""
        others = column((row for row in self.below if row != self.rows[0]), position)
        signs = [
            self.names[position] in others,
            any(map(is_figure, self.names)),
            any(map(is_sentence, self.names)),
        ]
        return sum(signs) > 1


def find_heading(rows: Sequence[Row], wanted: Wanted) -> Heading | None:
    """The header that names the wanted columns, at the top or under a title."""
    lone = None
    for heading in _headings(rows):
        if heading.has(wanted):
            if filled(heading.names[1:]):
                return heading
            # A lone "Reviews" may be the title of a table that starts further down.
            lone = lone or heading
    return lone


def numbered_heading(rows: Sequence[Row], numbers: Sequence[int] = ()) -> Heading:
    """For a table with no header, whose columns are called 1, 2 and so on."""
    [(width, _)] = Counter([len(row) for row in rows if not is_blank(row)] or [0]).most_common(1)
    names = list(map(str, numbers or range(1, width + 1)))
    return Heading(0, 0, names, [names], rows)


def no_header(place: Callable[[int], str], rows: Sequence[Row], wanted: Wanted) -> InputError:
    """The error for a table that lacks a wanted column. It lists the columns that are there."""
    widest = max(len(filled(row)) for row in rows)
    least = min(widest, max(2, widest - 1))
    headings = list(_headings(rows))
    heading = next((h for h in headings if len(filled(h.names)) >= least), headings[0])
    return InputError(f"{place(heading.start)}: {_lack(heading, wanted)}")


def note_titles(heading: Heading, rows: Sequence[Row], where: str) -> None:
    if not all(map(is_blank, rows[: heading.start])):
        notes.warning("%s is the header; what is above it is left out", where)
    if len(heading.rows) > 1:
        notes.warning("%s begins a header of %d rows", where, len(heading.rows))


class Header:
    """Turns rows into records. Wanted columns take their keys, and the others keep their names."""

    def __init__(self, heading: Heading, wanted: Wanted, numbers: Sequence[int] = ()) -> None:
        """`numbers` are the columns' places in a sheet whose empty columns were left out."""
        if not heading.has(wanted):
            raise InputError(_lack(heading, wanted))
        self.keys: dict[int, str] = {}
        for key, each in wanted.items():
            position, *others = heading.positions(each)
            if others:
                raise InputError(
                    f"more than one column could be {key!r}: "
                    f"{listing(heading.names[i] for i in (position, *others))}; {each.remedy}"
                )
            if self.keys.setdefault(position, key) != key:
                raise InputError(
                    f"{self.keys[position]!r} and {key!r} are one column; name it once"
                )
        row = heading.names
        self.width = len(row)
        numbers = numbers or range(1, self.width + 1)
        own = (row[i] or f"column_{numbers[i]}" for i in range(self.width) if i not in self.keys)
        names = free_names(own, wanted)
        self._names = [self.keys.get(position) or next(names) for position in range(self.width)]
        self._unnamed = [name for name, cell in zip(self._names, row, strict=True) if not cell]
        self._least_cells = max(self.keys) + 1
        self._named_width = max(i for i, cell in enumerate(row) if cell) + 1
        self._own_rows = heading.rows if heading.stop and self._named_width > 1 else []

    def is_data(self, row: Row) -> bool:
        """Files that were joined repeat their header."""
        return not is_blank(row) and row not in self._own_rows

    def record(self, row: Row) -> Record:
        if len(row) != self.width:
            if len(row) < self._least_cells or not is_blank(row[self.width :]):
                raise InputError(
                    f"the header has {self._named_width} columns and this row has {len(row)}; "
                    "put double quotes around a text that holds the separator or a line break"
                )
            row = row + [""] * (self.width - len(row))
        record = dict(zip(self._names, row, strict=False))
        for name in self._unnamed:
            if not record[name].strip():
                del record[name]
        return record


def _headings(rows: Sequence[Row]) -> Iterator[Heading]:
    """One for the first row, and for each that follows a sparser one."""
    above = 0
    for start, row in enumerate(rows):
        count = len(filled(row))
        if count and above < max(count, 2):
            stop = start + survey.header_height(rows[start:])
            own = [row for row in rows[start:stop] if not is_blank(row)]
            yield Heading(start, stop, survey.column_names(own), own, rows[stop:])
        above = count


def _lack(heading: Heading, wanted: Wanted) -> str:
    missing = next(each for each in wanted.values() if not heading.positions(each))
    names = heading.names
    if len(heading.rows) > 1:
        questions = heading.rows[1] + [""] * len(names)
        names = [
            name if loosely(question) in ("", loosely(name)) else f"{name} ({question})"
            for name, question in zip(names, questions, strict=False)
        ]
    return f"found no {missing.name!r} column among {listing(names)}; {missing.remedy}"
