"""Slips of typing that leave a CSV file valid, but would join reviews or cut one short."""

import re
from collections.abc import Sequence
from functools import cache

from span_aste_allennlp.formats.files.cells import Row, are_figures, column, is_figure, mostly

_LONG_NAME = 20
# As in: I ordered the 12". A review that ends in "Service 4" or "9 out of 10" gives a score.
_INCHES = re.compile(r'[^\W\d](?<!out of) (?:[6-9]|\d\d)(?:\.\d+)?"\s*$')
_QUOTED_CELL = re.compile(r'(?:^|[,;\t|] ?)"(?:[^"]|"")*+"(?=[,;\t|\r\n]|$)')


class Slips:
    """Judges a row by the first lines of its file, and by the rows that they hold."""

    def __init__(
        self, separator: str, is_spaced: bool, lines: Sequence[str], rows: Sequence[Row]
    ) -> None:
        self._separator, self._is_spaced = separator, is_spaced
        # A program that quotes its cells escapes the quotes inside them too.
        self._is_typed = sum(1 for line in lines if _QUOTED_CELL.search(line)) < 2
        # In prose a space follows a comma. Between cells it seldom does.
        self._between_cells = re.compile(
            re.escape(separator) + ("" if is_spaced or separator in "\t|" else r"(?! |$)")
        )
        self._holds_figures = cache(lambda position: are_figures(column(rows, position)))
        self._starts_with_spaces = cache(
            lambda position: (
                sum(cell.startswith(" ") for cell in column(rows, position)) > 2
                and mostly(cell.startswith(" ") for cell in column(rows, position))
            )
        )

    def joins_rows(self, row: Row, lines: list[str]) -> bool:
        """Two stray quotes make one valid cell of all that lies between them."""
        ends_in_inches = _INCHES.search(lines[-1]) is not None
        if len(row) == 1:
            return self._is_typed and ends_in_inches
        quoted = next(index for index, cell in enumerate(row) if "\n" in cell or "\r" in cell)
        first, *later = (self._is_like(row, quoted, line) for line in lines if not line.isspace())
        if not first or not mostly(later):
            return False
        has_figures = any(map(is_figure, row))
        if self._is_spaced and not has_figures:
            return ends_in_inches
        return self._is_typed or (len(later) > 1 and (has_figures or len(row) > 2))

    def _is_like(self, row: Row, quoted: int, line: str) -> bool:
        """Whether the line has cells of its own that resemble those around the quoted one."""
        cells = self._between_cells.split(line.rstrip("\r\n"))
        if len(cells) < len(row):
            return False
        after = len(row) - quoted - 1
        around = [*cells[:quoted], *cells[len(cells) - after :]]
        return mostly(
            is_figure(cell) if is_figure(model) else len(cell) <= 2 * len(model) + _LONG_NAME
            for cell, model in zip(around, [*row[:quoted], *row[quoted + 1 :]], strict=True)
            if cell and model
        )

    def cuts_short(self, row: Row, position: int, line: str) -> bool:
        """Whether the text runs on, past a comma, into the place of a cell that was left out."""
        if self._separator not in ",;" or position + 1 >= len(row):
            return False
        text, rest = row[position], row[position + 1]
        if not (self._is_spaced or " " in rest) or not text.strip() or not rest.strip():
            return False
        if self._holds_figures(position + 1):
            words = rest.split()
            runs_on = words[0].strip(".!").isalpha() and (rest[0] == " " or words[2:])
        elif self._is_spaced:
            runs_on = rest[0].islower() and rest.endswith((".", "!", "?"))
        else:
            runs_on = (
                rest[0] == " "
                and rest[1].isalnum()
                and not is_figure(rest)
                and not text.startswith(" ")
                and not text.endswith((".", "!", "?"))
                and not self._starts_with_spaces(position + 1)
            )
        joint = self._separator + " " * self._is_spaced
        return bool(runs_on) and f"{text}{joint}{rest}" in line
