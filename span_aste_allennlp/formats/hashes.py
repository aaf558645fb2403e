"""The ASTE benchmarks' format: `The tea was cold .####[([1], [3], 'NEG')]`."""

import ast
import re

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.formats.tokenised import record_from_words
from span_aste_allennlp.records import Record, Span, Triplet

_LINE = re.compile(r"(.*?)(?:#### #### )?####\s*(\[[^#]*)(?:####([^#]*))?")


def parse(line: str) -> Record:
    match = _LINE.fullmatch(line)
    if match is None:
        raise InputError("the line has no #### between the sentence and its triplets")
    try:
        listed = ast.literal_eval(match[2].strip())
        triplets = [Triplet(None if t == [-1] else _span(t), _span(o), s) for t, o, s in listed]
    except (SyntaxError, ValueError, TypeError):
        raise InputError(f"the triplets are not a plain list: {match[2]}") from None
    return record_from_words(match[1].split(), triplets)


def _span(indices: list[int]) -> Span:
    return indices[0], indices[-1] + 1
