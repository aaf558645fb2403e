"""Where sentences begin, in text as reviewers type it."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import chain, pairwise

import sentencex

from span_aste_allennlp.records import Span

# sentencex takes quadratic time over unclosed quotes, so it sees a long text a stretch at a time.
_STRETCH, _LOOK_AHEAD = 8000, 200

_BREAK = r"(?:\r\n?|[\n\v\f\x85\u2028\u2029]|<(?i:br) ?/?>)"
_LINE_BREAKS = re.compile(
    rf"(?=[\r\n\v\f\x85\u2028\u2029<]){_BREAK}(?P<blank>(?:[ \t]*+{_BREAK})+)?"
)
_BLOCK_TAG = re.compile(
    r"</?(?:p|li|div|[uo]l|h[1-6]|t[rdh]|blockquote)(?:[\s/][^<>]{0,200})?>", re.I
)
# A face stands in for a full stop. An emoji may stand in for a word, as in "I ❤ Paris".
_FACE = re.compile(r"[:;=]['-]?(?:[()]++|[DP]\b) ++(?=[A-Z])")
_EMOJI = re.compile(
    r"[\u2600-\u27bf\ufe0f\U0001f300-\U0001faff] *+"
    r"(?=(?:The|This|It|I|We|They|My|Our|But|There)\b)"
)

# Lines this long were probably broken by a margin, and shorter ones by their writer.
_FULL_LINE, _NARROW_LINE = 55, 30
_NO_LAST_WORD = re.compile(
    ",|an?|the|my|y?our|their|its|and|n?or|but|because|than|of|to|for|with|from|at|by|as|in|into"
    "|is|are|was|were|am|be|been|has|have|had|very|quite|really|extremely|which|i|we|they|s?he",
    re.IGNORECASE,
)
_NO_FIRST_WORDS = frozenset({"is", "are", "was", "were", "of", "than", "which"})

_ENCLOSING = "\"“”„«»'‘’()[]{}<>"
_BLANKED = str.maketrans(_ENCLOSING, " " * len(_ENCLOSING))
_OPENERS = "\"“„«'‘([{"
_INNER_STOP = re.compile(r"[.!?](?<=[^\s.!?].)[.!?]*+[\"”')]? +[\"“'(]?[^\W\d]")
# A short quotation or aside within a sentence, as in: He said "Go. Now." and left.
_ASIDE = re.compile(
    r"""(?<![\w])(?:"(?=\S)[^"]{1,80}"|“[^“”]{1,80}”|'(?=\w)[^']{1,80}'(?!\w))"""
    r"""|(?<![:;=-])\([^()]{1,120}(?<![:;=-])\)|\[[^][]{1,120}\]"""
)


def sentence_starts(text: str, words: list[Span]) -> set[int]:
    """The indices of the words that begin a sentence, the first apart."""
    marks = [_FACE, _BLOCK_TAG] if text.isascii() else [_FACE, _BLOCK_TAG, _EMOJI]
    after_marks = (found.end() for mark in marks for found in mark.finditer(text))
    positions = chain(_after_stops(text), after_marks, _after_lines(text, words))
    starts = {bisect_left(words, (position, 0)) for position in positions}
    return starts - {0, len(words)}


def _after_stops(text: str) -> Iterator[int]:
    """sentencex ends no sentence between quotes or brackets, so those that have any go twice."""
    text = text.encode(errors="replace").decode()  # half an emoji becomes one "?"
    starts = sorted(set(_boundaries(text)))
    yield from starts
    for start, stop in pairwise([0, *starts, len(text)]):
        if _INNER_STOP.search(text, start, stop):
            yield from (start + inner for inner in _between_quotes(text[start:stop]))


def _between_quotes(sentence: str) -> Iterator[int]:
    blanked = sentence.translate(_BLANKED)
    if blanked == sentence:
        return
    kept_whole = {
        position
        for aside in _ASIDE.finditer(sentence)
        if aside.start() or sentence[aside.end() : aside.end() + 3].lstrip(", ")[:1].islower()
        for position in range(aside.start(), aside.end())
    }
    for start in _boundaries(blanked):
        stop = len(blanked[max(start - 8, 0) : start].rstrip()) + max(start - 8, 0) - 1
        # A stop that stands apart is in a tokenised text, which is one sentence already.
        is_typed = stop > 0 and not sentence[max(stop - 8, 0) : stop].rstrip(".!?").endswith(" ")
        follows_quote = sentence[stop + 1 : stop + 2] != " "
        if (
            is_typed
            and stop not in kept_whole
            and not (follows_quote and sentence[start].islower())
        ):
            yield start - (sentence[start - 1] in _OPENERS)


def _boundaries(text: str) -> Iterator[int]:
    for offset in range(0, len(text), _STRETCH):
        stretch = text[offset : offset + _STRETCH + _LOOK_AHEAD]
        for sentence in sentencex.get_sentence_boundaries("en", stretch)[1:]:
            if (start := offset + sentence["start_index"]) < len(text):
                yield start


def _after_lines(text: str, words: list[Span]) -> Iterator[int]:
    """A line break ends a sentence, unless it only wraps one."""
    breaks = list(_LINE_BREAKS.finditer(text))
    for number, found in enumerate(breaks):
        index = bisect_left(words, (found.end(), 0))
        if not 0 < index < len(words):
            continue
        line = text[breaks[number - 1].end() if number else 0 : found.start()]
        stop = breaks[number + 1].start() if number + 1 < len(breaks) else len(text)
        last, first = (text[slice(*words[each])] for each in (index - 1, index))
        if found["blank"] or not _is_wrapped(line, last, first, text[found.end() : stop]):
            yield found.end()


def _is_wrapped(line: str, last_word: str, first_word: str, next_line: str) -> bool:
    if not (last_word[-1].isalnum() or last_word == ",") or not first_word[0].islower():
        return False
    return (
        _NO_LAST_WORD.fullmatch(last_word) is not None
        or first_word in _NO_FIRST_WORDS
        or len(line) >= _FULL_LINE
        or (len(line) >= _NARROW_LINE and any(stop in next_line for stop in ".!?"))
    )
