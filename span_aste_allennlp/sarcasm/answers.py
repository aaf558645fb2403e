"""The task's words, and its answers: a set of lower-cased words, or OUTSIDE."""

from collections.abc import Iterable
from dataclasses import dataclass

import regex

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.records import Record, Span, text_of
from span_aste_allennlp.text.segments import Segmenter
from span_aste_allennlp.text.words import spelling, split_words

OUTSIDE = "OUTSIDE"
_CLITIC = regex.compile(r"n't|'[a-z]{1,2}|not", regex.IGNORECASE)


def comment_words(text: str) -> list[Span]:
    """The usual words, but contractions stay whole."""
    words: list[Span] = []
    for start, end in split_words(text):
        follows_word = words and words[-1][1] == start and text[start - 1].isalnum()
        if follows_word and _CLITIC.fullmatch(spelling(text[start:end])):
            start = words.pop()[0]
        words.append((start, end))
    return words


@dataclass
class CommentSegmenter(Segmenter):
    split_sentences: bool = False

    def words(self, text: str) -> list[Span]:
        return comment_words(text)


def answer_word(word: str) -> str:
    """A word as an answer holds it. Punctuation gives an empty string."""
    return word.lower() if any(map(str.isalnum, word)) else ""


def words_in(phrase: str) -> list[str]:
    words = (answer_word(spelling(phrase[start:end])) for start, end in comment_words(phrase))
    return list(filter(None, words))


def as_answer(words: Iterable[str]) -> list[str]:
    distinct = list(dict.fromkeys(spelling(word).lower() for word in words))
    return [OUTSIDE] if [word.strip(".") for word in distinct] in ([], ["outside"]) else distinct


def answer_of(record: Record) -> list[str]:
    words = record.get("target_words")
    if not isinstance(words, list) or not all(isinstance(word, str) for word in words):
        raise InputError(f'"target_words" must be a list of words, or ["{OUTSIDE}"]: {words!r:.60}')
    return as_answer(word for entry in words for word in entry.split())


def with_answer(record: Record, words: Iterable[str]) -> Record:
    return {**record, "text": text_of(record), "target_words": as_answer(words)}
