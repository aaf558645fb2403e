"""A user's categories: names, each with a few example words."""

from collections.abc import Iterable
from typing import NamedTuple

from span_aste_allennlp.errors import InputError, located

OTHER = "other"
MAX_CATEGORIES = 1000
_LONGEST_LINE = 2000


class Category(NamedTuple):
    name: str
    examples: tuple[str, ...] = ()

    def __str__(self) -> str:
        """Its line in a file of categories, which is also the text that a model reads."""
        return f"{self.name}: {', '.join(self.examples)}" if self.examples else self.name


def parse_categories(lines: Iterable[tuple[str, str]], source: str) -> tuple[Category, ...]:
    """Each line comes with its place, and is a name or `name: example, example`."""
    found: dict[str, Category] = {}
    for line, where in lines:
        with located(where):
            category = _parse(line)
            if found.setdefault(category.name.casefold(), category) is not category:
                raise InputError(f"{category.name!r} is listed twice; join its lines into one")
            if len(found) > MAX_CATEGORIES:
                raise InputError(f"a list may have {MAX_CATEGORIES:,} categories; merge some")
    if not found.keys() - {OTHER}:
        raise InputError(f"{source} names no category; give one a line, as in `price: cost, bill`")
    return tuple(found.values())


def _parse(line: object) -> Category:
    if not isinstance(line, str) or len(line) > _LONGEST_LINE:
        raise InputError(f"a category is a text of up to {_LONGEST_LINE:,} characters")
    name, _, examples = line.replace("\t", ":", ":" not in line).partition(":")
    if not any(map(str.isalnum, name)):
        raise InputError(f"{line!r:.60} has no name; write it as in `price: cost, bill`")
    if "," in name and not examples:
        raise InputError(
            f"{line!r:.60} could be one category or several; give each its own line, "
            "with a colon before its example words"
        )
    words = (word.strip() for word in examples.replace(";", ",").replace("\t", ",").split(","))
    return Category(name.strip(), tuple(filter(None, words)))
