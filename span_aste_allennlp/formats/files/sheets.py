"""The sheets of an Excel or OpenDocument workbook, as the strings that a CSV export would hold."""

import io
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple
from xml.etree import ElementTree

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.formats.files.cells import Row, is_blank
from span_aste_allennlp.formats.files.far_cells import Packed, packed

_OPEN_DOCUMENT = b"application/vnd.oasis.opendocument.spreadsheet"
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


class Sheet(NamedTuple):
    name: str
    columns: Sequence[int]  # the number of each cell's column, from 1
    rows: Iterator[tuple[int, Row]]  # those that are not blank, with their numbers


class _Merge(NamedTuple):
    row: int
    column: int
    last_row: int


def visible_sheets(data: bytes) -> list[Sheet]:
    try:
        book = packed(data)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(book.data))
        # calamine does not give an OpenDocument's merged cells.
        open_merges = _open_document_merges(data) if _OPEN_DOCUMENT in data[:200] else None
        sheets = []
        for each in workbook.sheets_metadata:
            if each.typ == SheetTypeEnum.WorkSheet and each.visible == SheetVisibleEnum.Visible:
                sheet = workbook.get_sheet_by_name(each.name, load_merged_cells=open_merges is None)
                merges = _merges(sheet) if open_merges is None else open_merges[each.name]
                if sheet.start and sheet.end:
                    columns = book.columns[sheet.start[1] : sheet.end[1] + 1]
                    rows = _with_merges(_filled_rows(sheet, book), merges, columns)
                    sheets.append(Sheet(each.name, [index + 1 for index in columns], rows))
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError, SyntaxError) as error:
        raise InputError(
            f"it cannot be read as a workbook ({error}); "
            "unpack it if it is an archive, or save it again as .xlsx without a password"
        ) from None
    return sheets


def _filled_rows(sheet: CalamineSheet, book: Packed) -> Iterator[tuple[int, Row]]:
    for index, cells in enumerate(sheet.iter_rows()):
        if cells.count("") < len(cells) and not is_blank(row := list(map(_shown, cells))):
            yield book.rows[index], row


def _with_merges(
    rows: Iterable[tuple[int, Row]], merges: Iterable[_Merge], columns: Sequence[int]
) -> Iterator[tuple[int, Row]]:
    """A merged cell's value is in its first row alone. Give it to the others."""
    positions = {column: position for position, column in enumerate(columns)}
    starting = defaultdict(list)
    for merge in merges:
        if merge.last_row > merge.row and merge.column in positions:
            starting[merge.row].append((positions[merge.column], merge.last_row))
    open_cells: list[tuple[int, int, str]] = []
    for index, row in rows:
        open_cells = [cell for cell in open_cells if cell[1] >= index]
        for position, _, value in open_cells:
            row[position] = value
        open_cells += [(at, last, row[at]) for at, last in starting.get(index, ())]
        yield index + 1, row


def _merges(sheet: CalamineSheet) -> list[_Merge]:
    return [_Merge(*first, last[0]) for first, last in sheet.merged_cell_ranges]


def _open_document_merges(data: bytes) -> dict[str, list[_Merge]]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        content = archive.read("content.xml")
    merges: dict[str, list[_Merge]] = defaultdict(list)
    if b"number-rows-spanned" not in content:
        return merges
    for table in ElementTree.fromstring(content).iter(f"{_TABLE}table"):
        row = 0
        for cells in table.iter(f"{_TABLE}table-row"):
            column = 0
            for cell in cells:
                if (height := _count(cell, "rows-spanned")) > 1:
                    merge = _Merge(row, column, row + height - 1)
                    merges[table.get(f"{_TABLE}name", "")].append(merge)
                column += _count(cell, "columns-repeated")
            row += _count(cells, "rows-repeated")
    return merges


def _count(element: ElementTree.Element, name: str) -> int:
    return int(element.get(f"{_TABLE}number-{name}", 1))


def _shown(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)
