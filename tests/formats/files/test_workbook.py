import io
import re
import time
import zipfile

import pytest

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.formats import read_texts


@pytest.fixture
def workbook(files, saved):
    """Saves an .xlsx file with these cells, such as A1="id", and these merged ranges."""

    def save(merged=(), **cells):
        rows = {}
        for place, value in cells.items():
            cell = f'<c r="{place}" t="inlineStr"><is><t>{value}</t></is></c>'
            rows.setdefault(int(re.sub(r"\D", "", place)), []).append(cell)
        data = "".join(f'<row r="{n}">{"".join(rows[n])}</row>' for n in sorted(rows))
        merges = "".join(f'<mergeCell ref="{area}"/>' for area in merged)
        sheet = (
            f"<worksheet><sheetData>{data}</sheetData><mergeCells>{merges}</mergeCells></worksheet>"
        )
        stream = io.BytesIO()
        with zipfile.ZipFile(files / "far_cell.xlsx") as old, zipfile.ZipFile(stream, "w") as new:
            for name in old.namelist():
                new.writestr(name, sheet if name.endswith("sheet1.xml") else old.read(name))
        return saved(stream.getvalue())

    return save


def test_a_merged_cell_applies_to_all_its_rows(files, records):
    assert records(files / "merged_cells.xlsx") == [
        {"restaurant": "Luigi", "text": "The soup was cold."},
        {"restaurant": "Luigi", "text": "The wine was great."},
    ]


def test_a_merge_ends_where_it_ends(workbook, records):
    cells = {"B2": "Our inn", "B4": "inn", "C4": "review", "B5": "Rose", "C5": "A", "C7": "B"}
    assert records(workbook(["B2:C2", "B5:B7"], **cells, C8="C")) == [
        {"inn": "Rose", "text": "A"},
        {"inn": "Rose", "text": "B"},
        {"inn": "", "text": "C"},
    ]


def test_a_header_may_be_merged_over_two_rows(workbook, records):
    header = {"A1": "id", "B1": "Rate us", "D1": "Comments", "B2": "Food", "C2": "Service"}
    path = workbook(["A1:A2", "B1:C1", "D1:D2"], **header, A3="1", B3="5", C3="4", D3="Good")
    assert records(path) == [{"id": "1", "Food": "5", "Service": "4", "text": "Good"}]
    path = workbook(["A1:A2", "B1:B2"], A1="id", B1="review", A3="1", B3="Good")
    assert records(path) == [{"id": "1", "text": "Good"}]


def test_merged_cells_of_an_open_document(saved, records):
    def row(*cells):
        return f"<table:table-row>{''.join(cells)}</table:table-row>"

    def cell(text, more=""):
        start = f'<table:table-cell office:value-type="string" {more}>'
        return f"{start}<text:p>{text}</text:p></table:table-cell>"

    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    rows = (
        row(cell("inn"), cell("review"))
        + row(cell("Rose", 'table:number-rows-spanned="2"'), cell("A"))
        + row("<table:covered-table-cell/>", cell("B"))
    )
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><table:table table:name="S">{rows}'
            "</table:table></office:document-content>",
        )
    assert records(saved(stream.getvalue())) == [{"inn": "Rose", "text": text} for text in "AB"]


def test_a_far_cell_costs_little_and_keeps_its_place(files, workbook, records):
    start = time.process_time()
    assert records(files / "far_cell.xlsx") == [
        {"id": "1", "text": "The soup was cold."},
        {"id": "", "text": "", "column_26": "x"},
    ]
    cells = {"C3": "inn", "E3": "review", "C5": "Rose", "E5": "A", "E900": "B", "XFD1048576": "x"}
    entries = list(read_texts(workbook(["C5:C900"], **cells)))
    assert [(record, where.split()[-1]) for record, where in entries] == [
        ({"inn": "Rose", "text": "A"}, "5"),
        ({"inn": "Rose", "text": "B"}, "900"),
        ({"inn": "", "text": "", "column_16384": "x"}, "1048576"),
    ]
    assert time.process_time() - start < 1


def test_cells_scattered_past_the_limit_are_refused(workbook, records, monkeypatch):
    monkeypatch.setattr("span_aste_allennlp.formats.files.far_cells.MAX_CELLS", 8)
    with pytest.raises(InputError, match="scattered over 3 rows and 3 columns"):
        records(workbook(A1="text", B2="a", C3="b"))


def test_a_sheet_without_a_header_goes_by_its_own_columns(workbook, records):
    assert records(workbook(B2="7", C2="Good"), "3", no_header=True) == [{"2": "7", "text": "Good"}]
