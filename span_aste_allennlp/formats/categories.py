"""Lists of categories: the shipped ones, a user's file, or lines given in a program."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.formats.files.source import open_source
from span_aste_allennlp.triplets.categories import Category, parse_categories

type Categories = str | Path | Iterable[str | Category] | Mapping[str, Iterable[str]]

SHIPPED = {
    path.stem: path
    for path in sorted((Path(__file__).parents[1] / "bundled/categories").glob("*.txt"))
}


def read_categories(given: Categories) -> tuple[Category, ...]:
    """A string is a shipped list's name, or else a path. A server must not pass paths on."""
    if isinstance(given, str | Path):
        path = SHIPPED.get(given.lower(), Path(given)) if isinstance(given, str) else given
        if not path.exists():
            raise InputError(
                f"{given}: no such file of categories; give a file's path, or one of "
                + ", ".join(SHIPPED)
            )
        with open_source(path) as source:
            return parse_categories(source.filled_lines(), source.name)
    if isinstance(given, Mapping):
        given = [
            Category(name, (words,) if isinstance(words, str) else tuple(words or ()))
            for name, words in given.items()
        ]
    lines = (str(item) if isinstance(item, Category) else item for item in given)
    return parse_categories(
        ((line, f"category {number}") for number, line in enumerate(lines, 1)), "the list"
    )
