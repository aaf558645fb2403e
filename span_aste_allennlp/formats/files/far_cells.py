"""Closes the gaps in an .xlsx file whose cells lie far apart.

calamine holds a sheet as a full grid, so one cell in the last row and column would take 550 GB.
"""

import io
import re
import zipfile
from collections.abc import Sequence
from typing import NamedTuple

from span_aste_allennlp.errors import InputError

MAX_CELLS = 50_000_000

_SHEET = re.compile(r"xl/worksheets/[^/]+\.xml", re.IGNORECASE)
_CELL = re.compile(rb"""(<(?:\w++:)?c\s(?:[^>]*?\s)??r=["'])([A-Z]{1,3})(\d{1,7})([^>]*+>)""")
_ANY_CELL = re.compile(rb"<(?:\w++:)?c[\s>/]")
_SMALL_GRID = 1_000_000


class Packed(NamedTuple):
    """A workbook, and the index from 0 that each of its rows and columns had at first."""

    data: bytes
    rows: Sequence[int] = range(1 << 32)
    columns: Sequence[int] = range(1 << 32)


def packed(data: bytes) -> Packed:
    """The workbook without the rows and columns that no sheet uses, if they are most of it."""
    if not data.startswith(b"PK"):
        return Packed(data)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        sheets = list(filter(_SHEET.fullmatch, archive.namelist()))
        used = [_used(archive.read(name)) for name in sheets]
        if not any(sheet.is_sparse for sheet in used) or not all(s.is_placed for s in used):
            return Packed(data)
        rows = sorted(set().union(*(sheet.rows for sheet in used)))
        columns = sorted(set().union(*(sheet.columns for sheet in used)), key=_column_index)
        if len(rows) * len(columns) > MAX_CELLS:
            raise InputError(
                f"its cells are scattered over {len(rows):,} rows and {len(columns):,} columns, "
                f"and the limit is {MAX_CELLS:,} places; save the table alone as CSV"
            )
        new_row = {row: b"%d" % number for number, row in enumerate(rows, 1)}
        new_column = {column: _column_letters(index) for index, column in enumerate(columns)}

        def moved(cell: re.Match[bytes]) -> bytes:
            if cell[4].endswith(b"/>"):
                return b""
            return cell[1] + new_column[cell[2]] + new_row[int(cell[3])] + cell[4]

        stream = io.BytesIO()
        with zipfile.ZipFile(stream, "w") as copy:
            for name in archive.namelist():
                part = archive.read(name)
                copy.writestr(name, _CELL.sub(moved, part) if name in sheets else part)
    return Packed(stream.getvalue(), [row - 1 for row in rows], list(map(_column_index, columns)))


class _Used(NamedTuple):
    rows: set[int]
    columns: set[bytes]
    is_sparse: bool
    is_placed: bool  # a cell may leave out its place, and then follows the one before


def _used(sheet: bytes) -> _Used:
    rows, columns, count = set(), set(), 0
    for cell in _CELL.finditer(sheet):
        count += 1
        if not cell[4].endswith(b"/>"):
            columns.add(cell[2])
            rows.add(int(cell[3]))
    grid = max(rows, default=0) * (max(map(_column_index, columns), default=0) + 1)
    is_sparse = grid > _SMALL_GRID + 2 * len(rows) * len(columns) or grid > MAX_CELLS
    return _Used(rows, columns, is_sparse, count == sum(1 for _ in _ANY_CELL.finditer(sheet)))


def _column_index(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters))) - 1


def _column_letters(index: int) -> bytes:
    before, last = divmod(index, 26)
    return (_column_letters(before - 1) if before else b"") + bytes([65 + last])
