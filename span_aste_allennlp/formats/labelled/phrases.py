"""ASQP's format: `Cold tea .####[['tea', 'drinks quality', 'negative', 'Cold']]`.

Sets that label no opinions leave out the last field. Shoes-ACOSI adds a fifth, which is not read.
"""

import ast
import re
import warnings
from bisect import bisect_left
from collections.abc import Iterator

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.formats.files.entries import Located
from span_aste_allennlp.formats.labelled.job import Items, Job, keep_as_mentions
from span_aste_allennlp.records import Record, Span, Triplet, text_of, triplet_object

_EXAMPLE = "Cold tea .####[['tea', 'drinks quality', 'negative', 'Cold']]"
_LABELS = re.compile(r"""####\s*\[\s*[(\[]\s*['"]""")
_LINE = re.compile(r"(?P<text>.*)####\s*(?P<listed>\[.*)", re.DOTALL)
_IMPLICIT = ("NULL", "T_NULL", "O_NULL")
_NOT_FOUND = "a label was left out, since its phrase is not in the text"


def recognises(line: str) -> bool:
    return _LABELS.search(line) is not None


def read(lines: Items, job: Job) -> Iterator[Located]:
    lines = list(lines)  # a line with no labels does not show whether the set marks opinions
    first = next(line for line, _ in lines if recognises(line))
    try:
        has_opinions = len(fields_of(first)[1][0]) > 3
    except InputError:
        has_opinions = True  # the line is reported in its turn

    def parse(line: str) -> Record:
        text, labels = fields_of(line)
        text = text_of({"text": text.strip()})
        record: Record = {"text": text, "triplets": []}
        if not has_opinions:
            record["unlabelled"] = ["opinion"]
        finder = _Finder(text)
        for label in labels:
            if len(label) not in ((4, 5) if has_opinions else (3,)):
                raise InputError(
                    f"the label {label!r:.120} has {len(label)} fields; give each the target, "
                    "category and sentiment, and the opinion in all of the file or in none of it"
                )
            targets = finder.places(label[0])
            opinions = finder.places(label[3]) if has_opinions else None
            triplet = Triplet(*_nearest(targets, opinions), label[2], label[1])
            if [] in (targets, opinions):
                job.remark(_NOT_FOUND)
                keep_as_mentions(record, triplet_object(triplet, text))
            else:
                record["triplets"].append(triplet_object(triplet, text))
        return job.without_conflicts(record)

    return job.parse_each(lines, parse)


def fields_of(line: str) -> tuple[str, list[list[str]]]:
    """A line's text, and the fields of each of its labels."""
    match = _LINE.fullmatch(line)
    if match is None:
        raise InputError(f"there is no #### followed by labels; write lines such as {_EXAMPLE}")
    listed = match["listed"].strip()
    try:
        with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
            labels = ast.literal_eval(listed)
    except SyntaxError, ValueError, TypeError, RecursionError, MemoryError:
        labels = None
        # M-ABSA does not escape the apostrophe in 'l'hôtel'.
        if listed.startswith("[['") and listed.endswith("']]"):
            labels = [label.split("', '") for label in listed[3:-3].split("'], ['")]
    if not isinstance(labels, list) or not all(
        isinstance(label, list | tuple) and all(isinstance(part, str) for part in label)
        for label in labels
    ):
        raise InputError(
            f"the labels are not a whole list of quoted fields: {listed!r:.80}; "
            f"write lines such as {_EXAMPLE}"
        )
    return match["text"], [list(label) for label in labels]


class _Finder:
    """Finds phrases in a text, whatever their letter case and their spaces."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._positions = [i for i, character in enumerate(text) if not character.isspace()]
        self._squeezed = _squeezed(text)

    def places(self, phrase: str) -> list[Span] | None:
        """The occurrences that fit best: whole words first, then the phrase's own spelling."""
        phrase = phrase.strip()
        if phrase in _IMPLICIT:
            return None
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


def _nearest(
    targets: list[Span] | None, opinions: list[Span] | None
) -> tuple[Span | None, Span | None]:
    """Of a phrase's several occurrences, the one nearest its partner, or else the first."""
    if not targets or not opinions:
        return targets[0] if targets else None, opinions[0] if opinions else None
    pairs = (
        (target, opinion)
        for target in targets
        for at in [bisect_left(opinions, target)]
        for opinion in opinions[max(at - 1, 0) : at + 1]
    )
    return min(pairs, key=lambda pair: max(pair[0][0] - pair[1][1], pair[1][0] - pair[0][1]))
