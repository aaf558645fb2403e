"""Places a label that is given as a phrase."""

from span_aste_allennlp.records import Span

NOT_FOUND = "a label was left out, since its phrase is not in the text"


class Finder:
    """Finds phrases in a text, whatever their letter case and their spaces."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._positions = [i for i, character in enumerate(text) if not character.isspace()]
        self._squeezed = _squeezed(text)

    def places(self, phrase: str) -> list[Span]:
        """The occurrences that fit best: whole words first, then the phrase's own spelling."""
        phrase = phrase.strip()
        wanted, ranked = _squeezed(phrase), dict[tuple[bool, bool], list[Span]]()
        at = self._squeezed.find(wanted) if wanted else -1
        while at >= 0:
            start, end = self._positions[at], self._positions[at + len(wanted) - 1] + 1
            found = self._text[start:end]
            is_whole = not (self._is_inside_word(start) or self._is_inside_word(end))
            if is_whole or len(found.split()) == len(phrase.split()):
                ranked.setdefault((is_whole, found == phrase), []).append((start, end))
            at = self._squeezed.find(wanted, at + 1)
        return ranked[max(ranked)] if ranked else []

    def _is_inside_word(self, edge: int) -> bool:
        return 0 < edge < len(self._text) and self._text[edge - 1 : edge + 1].isalnum()


def _squeezed(text: str) -> str:
    """One lower-case character for each that is not a space."""
    return "".join(text.replace("İ", "i").lower().replace("ς", "σ").split())
