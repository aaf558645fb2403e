"""A record's text as the stretches that a model reads at once: sentences, or windows of them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.records import Record, Span, text_of, token_spans
from span_aste_allennlp.text.sentences import sentence_starts
from span_aste_allennlp.text.words import spelling, split_words, words_touching


class Segment(NamedTuple):
    words: list[str]
    offsets: list[Span]
    # Windows overlap. Each answers only for what starts in these words, so nothing comes twice.
    owned: range

    def characters(self, first_word: int, last_word: int) -> Span:
        return self.offsets[first_word][0], self.offsets[last_word][1]


@dataclass
class Segmenter:
    split_sentences: bool = True
    max_words: int = 160

    def __post_init__(self) -> None:
        if not 8 <= self.max_words <= 256:
            raise InputError(f"max_words is {self.max_words}; it must be from 8 to 256")

    def split(self, record: Record, keep_whole: Iterable[Span] = ()) -> list[Segment]:
        """No sentence ends inside a span of `keep_whole`, or inside a record's own `tokens`."""
        text, tokens = text_of(record), token_spans(record)
        if tokens is None:
            offsets = self.words(text)
        else:
            offsets = [(start, end) for start, end in tokens if text[start:end].strip()]
        starts = {0, len(offsets)}
        if self.split_sentences and tokens is None:
            breaks = sentence_starts(text, offsets)
            for span in keep_whole:
                breaks.difference_update(words_touching(offsets, span)[1:])
            starts |= breaks
        words = [spelling(text[start:end]) for start, end in offsets]
        return [
            Segment(words[window], offsets[window], owned)
            for first, stop in pairwise(sorted(starts))
            for window, owned in self._windows(first, stop)
        ]

    def words(self, text: str) -> list[Span]:
        return split_words(text)

    def _windows(self, first: int, stop: int) -> Iterator[tuple[slice, range]]:
        margin = self.max_words // 5
        start, owned_from = first, 0
        while stop - start > self.max_words:
            yield slice(start, start + self.max_words), range(owned_from, self.max_words - margin)
            start, owned_from = start + self.max_words - 2 * margin, margin
        yield slice(start, stop), range(owned_from, stop - start)
