"""Gives one name to the spellings of a phrase."""

from collections import Counter
from collections.abc import Iterable

import inflection

_LONGEST_WORD = 40


def folded(phrase: str) -> str:
    return " ".join(phrase.lower().split())


def merge_plurals(phrases: Iterable[str]) -> dict[str, str]:
    """Maps each phrase to the commoner of its singular and plural, or to itself.

    Rules alone would turn "pita" into "pitum", so a singular counts only if it occurs.
    """
    counts = Counter(phrases)
    singulars = {
        phrase: max(
            _singulars(phrase) & counts.keys(), key=lambda s: (counts[s], s), default=phrase
        )
        for phrase in counts
    }
    names: dict[str, str] = {}
    for phrase, _ in counts.most_common():
        names.setdefault(singulars[singulars[phrase]], phrase)
    return {phrase: names[singulars[singulars[phrase]]] for phrase in counts}


def _singulars(phrase: str) -> set[str]:
    start, space, word = phrase.rpartition(" ")
    if len(word) > _LONGEST_WORD:
        return set()
    # The rules make "cooky" of "cookies".
    forms = {inflection.singularize(word), word if word.endswith("ss") else word.removesuffix("s")}
    return {start + space + form for form in forms if form != word}
