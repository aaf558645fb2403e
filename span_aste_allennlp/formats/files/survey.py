"""Survey tools write more than one row of header: codes, then questions or their parts."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest

from span_aste_allennlp.formats.files.cells import (
    Row,
    are_figures,
    column,
    filled,
    is_blank,
    is_figure,
    loosely,
)

_QUESTION_CODE = re.compile(r"Q(?:ID)?\d[\w.#]*", re.IGNORECASE)
_SURVEY_MONKEY = {"Response", "Open-Ended Response"}


def header_height(rows: Sequence[Row]) -> int:
    """How many of these rows belong to the header that the first begins."""
    places = [index for index, row in enumerate(rows) if not is_blank(row)]
    for index in places[1:3]:
        if any(cell.startswith('{"ImportId"') for cell in rows[index]):  # Qualtrics
            return index + 1
    if len(places) > 1 and _continues(rows[0], rows[places[1]], rows[places[1] + 1 :]):
        return places[1] + 1
    return 1


def column_names(header: Sequence[Row]) -> Row:
    """The top row's names, but for a question that is spread over columns: its parts' names."""
    top, below = header[0], header[1] if len(header) > 1 else []
    pairs = [(a.strip(), b.strip()) for a, b in zip_longest(top, below, fillvalue="")]
    uses = Counter(part for _, part in pairs)
    names, question = [], ""
    for (name, part), (next_name, next_part) in zip(pairs, [*pairs[1:], ("", "")], strict=True):
        question = name or question
        if part and (not name or (next_part and not next_name)):
            name = part if uses[part] == 1 else f"{question}: {part}"
        names.append(name)
    return names


def _continues(top: Row, row: Row, later: Sequence[Row]) -> bool:
    pairs = [(a.strip(), b.strip()) for a, b in zip_longest(top, row, fillvalue="")]
    if len(filled(top)) < 2:
        return False
    # A cell that is merged over both rows repeats its name.
    first = next(index for index, (name, _) in enumerate(pairs) if name)
    starts_bare = pairs[first][1] in ("", pairs[first][0])
    if starts_bare and not _SURVEY_MONKEY.isdisjoint(row):
        return True
    has_parts = any(part and not name and column(later, i) for i, (name, part) in enumerate(pairs))
    if starts_bare and has_parts and column(later, first):
        return not any(is_figure(part) for name, part in pairs if name)
    if any(map(is_figure, row)):
        return False
    repeats = sum(1 for name, part in pairs if part and loosely(name) == loosely(part))
    coded = [part for name, part in pairs if _QUESTION_CODE.fullmatch(name)]
    questions = sum(part.endswith(("?", ":")) for part in coded)
    labels_of_figures = sum(
        len(part) > 4 and are_figures(column(later, position))
        for position, (_, part) in enumerate(pairs)
    )
    # An answer may do any one of these: repeat its column's name, ask, or put words for a score.
    if repeats > 1 or questions > 1:
        return True
    return bool(labels_of_figures and (repeats or questions or (coded and labels_of_figures > 1)))
