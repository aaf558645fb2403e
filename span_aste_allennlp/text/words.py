"""Words as the benchmarks write them: `does n't`, `it 's`, `sub-par`, `15.6`."""

import html
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import pairwise

import regex

from span_aste_allennlp.records import Span

_INVISIBLE = r"\s\p{Cc}\p{Cf}\p{Cs}\p{Variation_Selector}"
# Scripts written without spaces are read a character at a time.
_LETTER = r"[[\p{L}\p{M}\p{N}]--[\p{Han}\p{Hiragana}\p{Katakana}\p{Variation_Selector}]]"
_APOSTROPHE = "['’´`]"
_CLITIC = rf"{_APOSTROPHE}(?:s|m|d|re|ve|ll)\b"
_JOINER = rf"[-/_&\xad\u200c\u200d]|(?<=\d)[.,:](?=\d)|(?!{_CLITIC}){_APOSTROPHE}"
_WORD = regex.compile(
    rf"""
    </?(?:a|b|blockquote|br|div|em|h[1-6]|i|li|[ou]l|p|span|strong|t[dhr]|u)
      (?:[\s/][^<>]{{0,200}})?>(*SKIP)(*FAIL)
    | n{_APOSTROPHE}t\b | {_CLITIC}
    | [a-z]{{1,6}}?(?=n{_APOSTROPHE}t\b) | can(?=not\b)
    | {_LETTER}++(?:(?!&[a-z]+;)(?:{_JOINER}){_LETTER}++)*+
    | &(?:[a-z]{{2,8}}|\#\d{{2,6}}); | \.{{2,}} | -{{2,}} | `` | ''
    | \p{{Regional_Indicator}}{{1,2}}  # \X alone looks back over a whole run of flags
    | (?![{_INVISIBLE}])\X
    """,
    regex.VERBOSE | regex.IGNORECASE | regex.VERSION1,
)
_INVISIBLES = regex.compile(f"[{_INVISIBLE}]+")
_PLAIN_QUOTES = str.maketrans("’‘´“”", "'''\"\"")


def split_words(text: str) -> list[Span]:
    """The words of a text. Invisible characters and simple HTML tags belong to no word."""
    return [match.span() for match in _WORD.finditer(text)]


def spelling(word: str) -> str:
    """A word as the encoder should see it, whichever way its quotes and entities were typed."""
    if word.isascii() and word.isalnum():
        return word
    return _INVISIBLES.sub("", html.unescape(word)).translate(_PLAIN_QUOTES)


def cut_words(words: list[Span], boundaries: Iterable[int]) -> list[Span]:
    """Cut each word at the boundaries that fall inside it."""
    cuts = sorted(set(boundaries))
    return [
        part
        for start, end in words
        for part in pairwise(
            [start, *cuts[bisect_right(cuts, start) : bisect_left(cuts, end)], end]
        )
    ]


def words_touching(words: list[Span], span: Span) -> range:
    """The indices of the words that share a character with the span."""
    first = bisect_right(words, span[0], key=lambda word: word[1])
    return range(first, bisect_left(words, span[1], key=lambda word: word[0]))
