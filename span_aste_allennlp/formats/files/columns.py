"""Finds a table's header among its first rows, and names each later row's cells."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from span_aste_allennlp.errors import InputError, located
from span_aste_allennlp.formats.files.entries import free_name
from span_aste_allennlp.formats.files.source import notes
from span_aste_allennlp.records import Record

Row = list[str]


@dataclass(frozen=True)
class Column:
    """A column that a table must have."""

    name: str
    remedy: str  # what to do when it is missing
    guesses: Sequence[str] = ()  # tried when its name is not there

    def positions(self, row: Row) -> list[int]:
        """Where the column may be: under its exact name, else a loose one, else a guess."""
        attempts: list[tuple[Callable[[str], str], Sequence[str]]] = [
            (str.strip, [self.name]),
            (_loosely, [self.name]),
            (_loosely, self.guesses),
        ]
        for spelling, names in attempts:
            spelled = set(map(spelling, names))
            if found := [index for index, cell in enumerate(row) if spelling(cell) in spelled]:
                return found
        return []


Wanted = Mapping[str, Column]
"""The columns to find, by the key that each gets in a record."""


def find_header(rows: Sequence[Row], wanted: Wanted) -> int | None:
    """The index of the row that names the wanted columns, under a title or a sparser row."""
    found = [
        index
        for index, row in enumerate(rows)
        if (index == 0 or _filled(rows[index - 1]) < max(_filled(row), 2))
        and all(column.positions(row) for column in wanted.values())
    ]
    # A lone "Reviews" may be the title of a table that starts further down.
    return next((i for i in found if _filled(rows[i][1:])), found[0] if found else None)


def no_header(name: str, rows: Sequence[Row], wanted: Wanted, unit: str = "line") -> InputError:
    """The error for a table that lacks a wanted column. It lists the columns that are there."""
    widest = max(map(_filled, rows), default=0)
    if not widest:
        return InputError(f"{name} is empty; check that it was saved or exported whole")
    header = next(row for row in rows if _filled(row) >= min(widest, max(2, widest - 1)))
    key = next((key for key in wanted if not wanted[key].positions(header)), next(iter(wanted)))
    return InputError(
        f"{name}, {unit} {rows.index(header) + 1}: found no {wanted[key].name!r} column among "
        f"{_listing(header)}; {wanted[key].remedy}"
    )


class Header:
    """Turns rows into records. Wanted columns take their keys, and the others keep their names."""

    def __init__(self, row: Row, wanted: Wanted) -> None:
        keys = {}
        for key, column in wanted.items():
            position, *others = column.positions(row)
            if others:
                raise InputError(
                    f"more than one column could be {key!r}: "
                    f"{_listing([row[i] for i in (position, *others)])}; {column.remedy}"
                )
            keys[position] = key
        self._least_cells = max(keys) + 1
        self._unnamed: list[str] = []
        self._names: list[str] = []
        taken = set(wanted)
        for position, cell in enumerate(row):
            name = keys.get(position) or free_name(cell.strip() or f"column_{position + 1}", taken)
            taken.add(name)
            self._names.append(name)
            if not cell.strip():
                self._unnamed.append(name)
        self.width = len(row)
        self._named_width = max(i for i, cell in enumerate(row) if cell.strip()) + 1

    def record(self, row: Row) -> Record:
        if len(row) != self.width:
            if len(row) < self._least_cells or _filled(row[self.width :]):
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


def header_at(rows: Sequence[Row], index: int, wanted: Wanted, where: str) -> Header:
    if not all(map(is_blank, rows[:index])):
        notes.warning("%s is the header; what is above it is left out", where)
    with located(where):
        return Header(rows[index], wanted)


def is_blank(row: Row) -> bool:
    return not any(map(str.strip, row))


def _filled(row: Row) -> int:
    return sum(1 for cell in row if cell.strip())


def _loosely(name: str) -> str:
    """`Review Text`, `review_text` and `reviewText` are one name."""
    return re.sub(r"[\s_.-]", "", name).casefold()


def _listing(row: Row) -> str:
    return ", ".join(f"{cell.strip()!r:.60}" for cell in row if cell.strip())
