"""What a table's cells look like."""

import re
from collections.abc import Iterable

Row = list[str]

# A count, a score, a date or an amount, perhaps with a unit: 213, 4/5, 2024-01-01, 1.2K reviews.
_FIGURE = re.compile(r"\W{0,3}\d[\d\W]*+(?:T[\d\W]++Z?|[AP]M|[kKM]?(?: ?reviews?| ?stars?)?\W?)")
_TOKEN = re.compile(r"https?://\S+|true|false|yes|no", re.IGNORECASE)


def is_blank(row: Iterable[str]) -> bool:
    return not any(map(str.strip, row))


def filled(row: Iterable[str]) -> list[str]:
    return [cell for cell in map(str.strip, row) if cell]


def column(rows: Iterable[Row], position: int) -> list[str]:
    """The cells of a column that are not blank."""
    return [row[position] for row in rows if position < len(row) and row[position].strip()]


def is_figure(cell: str) -> bool:
    return _FIGURE.fullmatch(cell.strip()) is not None


def are_figures(cells: list[str]) -> bool:
    return mostly(map(is_figure, cells))


def cannot_be_texts(cells: list[str]) -> bool:
    """Whether these are counts, links or flags."""
    signs = [is_figure(cell) or bool(_TOKEN.fullmatch(cell.strip())) for cell in cells]
    return mostly(signs) and all(
        sign or len(cell.split()) < 3 for sign, cell in zip(signs, cells, strict=True)
    )


def is_sentence(cell: str) -> bool:
    """Several words with a full stop, or typed with no capital, as a column's name seldom is."""
    words = len(cell.split(maxsplit=3))
    return (words > 2 and cell.rstrip().endswith((".", "!"))) or (words > 3 and cell[0].islower())


def mostly(signs: Iterable[bool]) -> bool:
    counted = list(signs)
    return 2 * sum(counted) > len(counted)


def loosely(name: str) -> str:
    """`Review Text`, `review_text` and `reviewText` are one name."""
    return re.sub(r"[\s_.-]", "", name).casefold()


def listing(names: Iterable[str], most: int = 60) -> str:
    shown = [f"{name!r:.60}" for name in filled(names)]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most:,} more" if shown[most:] else "")
