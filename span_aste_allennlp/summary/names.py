"""Gives one name to the spellings of a phrase."""

from collections import Counter
from collections.abc import Iterable

import inflection

_LONGEST_WORD = 40
# They look like plurals, but not of the word that a rule would give.
_NO_SINGULAR = frozenset(
    """
    news series species lens bus gas plus canvas atlas chaos lotus status mars ios macos os gps
    sms dns ups as is us his its has was yes does this hers ours yours theirs always besides
    media data ramen dice opera physics economics politics mathematics ethics logistics
    ergonomics aesthetics acoustics optics electronics graphics mechanics dynamics
    """.split()  # noqa: SIM905
)
# Alone, these usually mean something other than several of their singular.
_OWN_MEANING = frozenset(
    """
    glasses goods means arms customs manners spirits greens sweets bitters shorts tights jeans
    pants slacks flats shades specs spectacles premises grounds quarters contents facilities
    utilities savings earnings belongings surroundings works woods looks times odds remains
    windows beats blues thanks fries chips crisps bases basics
    """.split()  # noqa: SIM905
)
_DETERMINERS = frozenset(("", "the", "my", "our", "your", "his", "her", "its", "their"))
_IRREGULAR = {"leaves": "leaf", "lives": "life", "halves": "half", "shelves": "shelf"}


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
        names.setdefault(singulars[phrase], phrase)
    return {phrase: names[singulars[phrase]] for phrase in counts}


def _singulars(phrase: str) -> set[str]:
    start, space, word = phrase.rpartition(" ")
    # "Wine glasses" are the plural of "wine glass", but "the glasses" may be spectacles.
    has_own_meaning = word in _OWN_MEANING and start in _DETERMINERS
    if has_own_meaning or word in _NO_SINGULAR or not 2 < len(word) <= _LONGEST_WORD:
        return set()
    if word.endswith(("ss", "sis")):
        return set()
    # The rules make "cooky" of "cookies".
    forms = {inflection.singularize(word), word.removesuffix("s")} - {word}
    return {start + space + form for form in ([_IRREGULAR[word]] if word in _IRREGULAR else forms)}
