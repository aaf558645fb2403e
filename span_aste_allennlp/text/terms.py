"""Finds the user's own targets in a segment."""

from collections.abc import Iterable, Sequence

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.text.words import spelling, split_words


class Terms:
    def __init__(self, terms: Iterable[str], max_words: int) -> None:
        self._terms: set[tuple[str, ...]] = set()
        for term in terms:
            words = tuple(spelling(term[start:end]).casefold() for start, end in split_words(term))
            if not 1 <= len(words) <= max_words:
                raise InputError(
                    f"the target {term!r} has {len(words)} words; give from 1 to {max_words}"
                )
            self._terms.add(words)
        self._widths = sorted({len(words) for words in self._terms})

    def find(self, words: Sequence[str]) -> list[tuple[int, int]]:
        """The first and last word of each occurrence, in any letter case."""
        folded = tuple(word.casefold() for word in words)
        return [
            (first, first + width - 1)
            for width in self._widths
            for first in range(len(words) - width + 1)
            if folded[first : first + width] in self._terms
        ]
