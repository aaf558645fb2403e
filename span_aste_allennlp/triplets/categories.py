"""A user's categories: names, each with a few example words."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from span_aste_allennlp.errors import InputError, located
from span_aste_allennlp.text.pieces import Arrays
from span_aste_allennlp.text.words import spelling, split_words

OTHER = "other"
MAX_CATEGORIES = 1000
_LONGEST_LINE = 2000
_MOST_WORDS = 128
_PLAIN_WEIGHT = 0.7  # beside the trained match; chosen on dev data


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


def line_words(category: Category) -> list[str]:
    """The words that an encoder reads. `FOOD#QUALITY` and `wait_time` are two words each."""
    line = re.sub(r"[#_]", " ", str(category))
    return [spelling(line[start:end]) for start, end in split_words(line)][:_MOST_WORDS]


class EncodedCategories:
    """A list as a network read it. `modules.categories.CategoryMatcher` has the method."""

    def __init__(self, categories: Sequence[Category], lines: Sequence[Arrays]) -> None:
        """`lines` holds the network's outputs for each category's line, as a batch of one."""
        other = next((name for name, _ in categories if name.casefold() == OTHER), OTHER)
        self._names = np.array([*(name for name, _ in categories), other], object)
        self._trained, self._plain = (
            _Lines([line[key][0] for line in lines]) for key in ("word_vectors", "plain_vectors")
        )

    def of_pair(self, outputs: Arrays, pair: int) -> str:
        trained = self._trained.scores(outputs["pair_topics"][pair])
        if trained.max() <= outputs["other_score"][0]:
            return self._names[-1]
        plain = self._plain.scores(outputs["plain_topics"][pair])
        return self._names[(trained + _PLAIN_WEIGHT * plain).argmax()]


class _Lines:
    def __init__(self, vectors: Sequence[np.ndarray]) -> None:
        """`vectors` holds (words, word_dim) for each category."""
        words = np.concatenate(vectors)
        self._words = words / np.linalg.norm(words, axis=1, keepdims=True).clip(min=1e-9)
        self._sizes = np.array([len(line) for line in vectors])
        self._starts = self._sizes.cumsum() - self._sizes

    def scores(self, topic: np.ndarray) -> np.ndarray:
        weights = np.exp(self._words @ topic)
        return np.log(np.add.reduceat(weights, self._starts) / self._sizes)
