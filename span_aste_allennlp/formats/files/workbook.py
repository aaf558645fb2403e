"""Tables in the sheets of a workbook."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from span_aste_allennlp.errors import located
from span_aste_allennlp.formats.files import documents
from span_aste_allennlp.formats.files.cells import Row
from span_aste_allennlp.formats.files.columns import (
    Header,
    Heading,
    Wanted,
    find_heading,
    no_header,
    note_titles,
    numbered_heading,
)
from span_aste_allennlp.formats.files.entries import Located, free_name, parse_each
from span_aste_allennlp.formats.files.source import HEAD_LINES, Source, notes


def read(source: Source, wanted: Wanted, has_header: bool = True) -> Iterator[Located]:
    """Rows of every visible sheet that has the wanted columns."""
    from span_aste_allennlp.formats.files.sheets import visible_sheets

    data = source.stream.read()
    documents.refuse_office_document(source.name, data)
    with located(source.name):
        sheets = visible_sheets(data)
    tables = [
        table
        for sheet in sheets
        if (table := _Table(f"{source.name}, sheet {sheet.name!r}", *sheet)).head
    ]
    headings = [table.heading(wanted, has_header) for table in tables]
    found = sum(1 for heading in headings if heading and heading.has(wanted))
    for table, heading in zip(tables, headings, strict=True):
        if found and not (heading and heading.has(wanted)):
            notes.warning("%s has no %s column and is left out", table.title, " or ".join(wanted))
            continue
        if heading is None:
            raise no_header(table.place, table.head, wanted)
        for entry in table.entries(heading, wanted):
            if found > 1:
                entry.record[free_name("sheet", entry.record)] = table.name
            yield entry


class _Table:
    def __init__(
        self, title: str, name: str, columns: Sequence[int], rows: Iterator[tuple[int, Row]]
    ) -> None:
        self.title, self.name, self._columns, self._later = title, name, columns, rows
        self._first: list[tuple[int, Row]] = []
        for number, row in islice(rows, HEAD_LINES):
            if self._first and self._first[-1][0] < number - 1:
                self._first.append((number - 1, []))  # a gap sets a header apart from its titles
            self._first.append((number, row))
        self.head = [row for _, row in self._first]

    def place(self, index: int) -> str:
        return f"{self.title}, row {self._first[index][0]}"

    def heading(self, wanted: Wanted, has_header: bool) -> Heading | None:
        if has_header:
            return find_heading(self.head, wanted)
        return numbered_heading(self.head, self._columns)

    def entries(self, heading: Heading, wanted: Wanted) -> Iterator[Located]:
        note_titles(heading, self.head, self.place(heading.start))
        with located(self.place(heading.start)):
            header = Header(heading, wanted, self._columns)
        numbered = chain(self._first[heading.stop :], self._later)
        rows = ((row, f"{self.title}, row {n}") for n, row in numbered if header.is_data(row))
        return parse_each(rows, header.record)
