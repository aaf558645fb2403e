"""Keeps dev and test sentences out of training text."""

from collections import defaultdict
from collections.abc import Iterable

import regex

from span_aste_allennlp.text.segments import Segmenter

_NOT_ALPHANUMERIC = regex.compile(r"[^\p{L}\p{N}]+")
_PROBE = 24  # letters and digits; a shorter sentence can recur inside another by chance


def sentence_key(text: str) -> str:
    """What two copies of a sentence share, however each was cased and tokenised."""
    return _NOT_ALPHANUMERIC.sub("", text.casefold())


class LeakFilter:
    """Tells whether a text holds one of the sentences of the held-out texts."""

    def __init__(self, held_out: Iterable[str]) -> None:
        self._keys = {key for text in held_out for key in _keys(text)}
        self._long_keys = defaultdict(list)
        for key in self._keys:
            if len(key) >= _PROBE:
                self._long_keys[key[:_PROBE]].append(key)

    def leaks(self, text: str) -> bool:
        if not self._keys.isdisjoint(_keys(text)):
            return True
        # The sentence may also lie inside a longer one, where a full stop is missing.
        whole = sentence_key(text)
        return any(
            whole.startswith(key, start)
            for start in range(len(whole) - _PROBE + 1)
            for key in self._long_keys.get(whole[start : start + _PROBE], ())
        )


def _keys(text: str) -> set[str]:
    sentences = ("".join(segment.words) for segment in Segmenter().split({"text": text}))
    return {sentence_key(part) for part in (text, *sentences)} - {""}
