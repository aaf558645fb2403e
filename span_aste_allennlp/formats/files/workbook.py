"""Excel and OpenDocument workbooks. Cells become the strings that a CSV export would hold."""

import io
from collections.abc import Iterator
from itertools import chain, islice

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.formats.files.columns import (
    Row,
    Wanted,
    find_header,
    header_at,
    is_blank,
    no_header,
)
from span_aste_allennlp.formats.files.entries import Located, free_name, parse_each
from span_aste_allennlp.formats.files.source import HEAD_LINES, Source, notes


def read(source: Source, wanted: Wanted) -> Iterator[Located]:
    """Rows of every visible sheet that has the wanted columns."""
    sheets = _sheets(source)
    heads = {name: list(islice(rows, HEAD_LINES)) for name, rows in sheets.items()}
    heads = {name: head for name, head in heads.items() if not all(map(is_blank, head))}
    found = {name: find_header(head, wanted) for name, head in heads.items()}
    starts = {name: start for name, start in found.items() if start is not None}
    if not starts:
        raise no_header(source.name, next(iter(heads.values()), []), wanted, "row")
    for name in heads:
        sheet = f"{source.name}, sheet {name!r}"
        if name not in starts:
            notes.warning("%s has no %s column and is left out", sheet, " or ".join(wanted))
            continue
        start = starts[name]
        header = header_at(heads[name], start, wanted, f"{sheet}, row {start + 1}")
        numbered = enumerate(chain(heads[name][start + 1 :], sheets[name]), start + 2)
        rows = ((row, f"{sheet}, row {number}") for number, row in numbered if not is_blank(row))
        for entry in parse_each(rows, header.record):
            if len(starts) > 1:
                entry.record[free_name("sheet", entry.record)] = name
            yield entry


def _sheets(source: Source) -> dict[str, Iterator[Row]]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(source.stream.read()))
        sheets = [
            workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)
            for sheet in workbook.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]
    except CalamineError as error:
        raise InputError(
            f"{source.name} cannot be read as a workbook ({error}); "
            "unpack it if it is an archive, or save it again as .xlsx without a password"
        ) from None
    return {sheet.name: (list(map(_shown, row)) for row in sheet.iter_rows()) for sheet in sheets}


def _shown(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)
