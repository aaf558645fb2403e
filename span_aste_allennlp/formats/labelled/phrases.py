"""ASQP's format: `Cold tea .####[['tea', 'drinks quality', 'negative', 'Cold']]`.

Sets that label no opinions leave out the last field. Shoes-ACOSI adds a fifth, which is not read.
"""

import ast
import re
import warnings
from bisect import bisect_left
from collections.abc import Iterator
from typing import Any

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.formats.files.entries import Located
from span_aste_allennlp.formats.labelled.finding import NOT_FOUND, Finder
from span_aste_allennlp.formats.labelled.job import Items, Job, keep_as_mentions
from span_aste_allennlp.records import Record, Span, Triplet, text_of, triplet_object

_EXAMPLE = "Cold tea .####[['tea', 'drinks quality', 'negative', 'Cold']]"
_LABELS = re.compile(r"""####\s*\[\s*[(\[]\s*['"]""")
_LINE = re.compile(r"(?P<text>.*)####\s*(?P<listed>\[.*)", re.DOTALL)
_IMPLICIT = ("NULL", "T_NULL", "O_NULL")
_STRAY_OPINION = "an opinion was left out, since the file's first label has none"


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
        finder = Finder(text)
        for label in labels:
            if len(label) not in range(3 + has_opinions, 6):
                raise InputError(
                    f"the label {label!r:.120} has {len(label)} fields; give each the target, "
                    "category and sentiment, and the opinion in all of the file or in none of it"
                )
            if len(label) > 3 and not has_opinions:
                job.remark(_STRAY_OPINION)
            targets, opinions = (
                None if phrase.strip() in _IMPLICIT else finder.places(phrase)
                for phrase in (label[0], label[3] if has_opinions else _IMPLICIT[0])
            )
            triplet = Triplet(*_nearest(targets, opinions), label[2], label[1])
            if [] in (targets, opinions):
                job.remark(NOT_FOUND)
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
    listed = " ".join(match["listed"].split())
    labels = _literal(listed)
    # M-ABSA does not escape the apostrophe in 'l'hôtel', and loses a few quotes and commas.
    if labels is None and listed.endswith("']]"):
        parts = re.split(r"'\],? \[", listed.removesuffix("']]"))
        labels = [re.split(r"'?, '", part.lstrip("[ ").removeprefix("'")) for part in parts]
    if not isinstance(labels, list) or not all(
        isinstance(label, list | tuple) and all(isinstance(part, str) for part in label)
        for label in labels
    ):
        raise InputError(
            f"the labels are not a whole list of quoted fields: {listed!r:.80}; "
            f"write lines such as {_EXAMPLE}"
        )
    return match["text"], [list(label) for label in labels]


def _literal(listed: str) -> Any:
    try:
        with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
            return ast.literal_eval(listed)
    except SyntaxError, ValueError, TypeError, RecursionError, MemoryError:
        return None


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
