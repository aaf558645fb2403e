"""Slips of typing that leave a CSV file valid, but would join reviews or cut one short."""

import re
from collections.abc import Sequence
from functools import cache

from span_aste_allennlp.formats.files.cells import Row, are_figures, column, is_figure, mostly

_INCHES = re.compile(r'[^\W\d](?<!out of) \d{1,2}(?:\.\d+)?"\s*$')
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
            re.escape(separator) + ("" if is_spaced or separator in "\t|" else r"(?=\S)")
        )
        self._holds_figures = cache(lambda position: are_figures(column(rows, position)))
        self._starts_with_spaces = cache(
            lambda position: (
                sum(cell.startswith(" ") for cell in column(rows, position)) > 2
                and mostly(cell.startswith(" ") for cell in column(rows, position))
            )
        )

    def joins_rows(self, lines: list[str], width: int) -> bool:
        """Two stray quotes make one valid cell of all that lies between them."""
        first, *later = (line for line in lines if not line.isspace())
        if width == 1:
            return self._is_typed and _INCHES.search(later[-1]) is not None
        is_numbered = self._is_numbered(first)
        look_like_rows = self._has_cells(first, width) and mostly(
            self._has_cells(line, width) and (self._is_numbered(line) or not is_numbered)
            for line in later
        )
        if self._is_spaced and not is_numbered:
            return look_like_rows and _INCHES.search(later[-1]) is not None
        return look_like_rows and (
            self._is_typed or (len(later) > 1 and (is_numbered or width > 2))
        )

    def _has_cells(self, line: str, width: int) -> bool:
        return len(self._between_cells.findall(line)) >= width - 1

    def _is_numbered(self, line: str) -> bool:
        return '"' not in line[:1] and is_figure(line.partition(self._separator)[0])

    def cuts_short(self, row: Row, position: int, line: str) -> bool:
        """Whether the text runs on, past a comma, into the place of a cell that was left out."""
        if self._separator not in ",;" or position + 1 >= len(row):
            return False
        text, rest = row[position], row[position + 1]
        if " " not in rest or not text.strip():
            return False
        if self._holds_figures(position + 1):
            words = rest.split()
            runs_on = words and words[0].strip(".!").isalpha() and (rest[0] == " " or words[2:])
        elif self._is_spaced:
            runs_on = rest[0].islower() and rest.endswith((".", "!", "?"))
        else:
            runs_on = (
                rest[0] == " "
                and rest[1:2].isalpha()
                and not text.startswith(" ")
                and not text.endswith((".", "!", "?"))
                and not self._starts_with_spaces(position + 1)
            )
        joint = self._separator + " " * self._is_spaced
        return bool(runs_on) and f"{text}{joint}{rest}" in line
