"""The ASTE benchmarks' format: `The tea was cold .####[([1], [3], 'NEG')]`."""

import ast
import re
from collections.abc import Iterator

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.formats.files.entries import Located
from span_aste_allennlp.formats.labelled.job import Items, Job
from span_aste_allennlp.formats.labelled.tokenised import (
    record_from_words,
    record_to_words,
    short_sentiment,
)
from span_aste_allennlp.records import Record, Span, Triplet

_SEPARATOR = "####"
_IMPLICIT = [-1]
_EXAMPLE = "[([1], [3, 4], 'NEG')]"
_LABELS = re.compile(r"####\s*\[\s*(?:[(\[]\s*[(\[]|\]\s*(?:$|####))")
# The last separator before a bracket, since a sentence may hold the separator too.
_LINE = re.compile(r"(?P<sentence>.*)####\s*(?P<rest>\[.*)", re.DOTALL)


def recognises(line: str) -> bool:
    return _LABELS.search(line) is not None


def read(items: Items, job: Job) -> Iterator[Located]:
    return job.parse_each(items, _parse)


def _parse(line: str) -> Record:
    match = _LINE.fullmatch(line)
    if match is None:
        raise InputError(
            "there is no #### separator followed by triplets; write lines such as "
            f"The tea was not hot .####{_EXAMPLE}, JSON records, or another "
            "format of docs/labelled.md"
        )
    listed, _, domain = match["rest"].partition(_SEPARATOR)
    tokens = _without_tags(match["sentence"]).split()
    record = record_from_words(tokens, _triplets(" ".join(listed.split())))
    if domain.strip():
        record["domain"] = domain.strip()
    return record


def render(record: Record, _number: int) -> str:
    tokens, triplets = record_to_words(record, "the #### format")
    listed = [
        (*(list(range(*span)) if span else _IMPLICIT for span in t[:2]), short_sentiment(t[2]))
        for t in triplets
    ]
    domain = record.get("domain")
    suffix = [domain] if isinstance(domain, str) and re.fullmatch(r"[\w &-]+", domain) else []
    return _SEPARATOR.join([" ".join(tokens), repr(listed), *suffix])


def _without_tags(sentence: str) -> str:
    """Some files have two fields of `word=TAG` pairs after the sentence, or two blank ones."""
    words, *tags = sentence.rsplit(_SEPARATOR, 2)
    are_tags = len(tags) == 2 and all(f and all("=" in tag for tag in f.split()) for f in tags)
    return words if are_tags else sentence


def _triplets(listed: str) -> list[Triplet]:
    if listed.count("[") > listed.count("]"):
        raise InputError(
            f"the list of triplets is cut short: {listed!r:.80}; complete it, as in {_EXAMPLE}"
        )
    try:
        return [
            Triplet(_span(target), _span(opinion), sentiment)
            for target, opinion, sentiment in ast.literal_eval(listed)
        ]
    except InputError:
        raise
    except SyntaxError, ValueError, TypeError, RecursionError, MemoryError:
        raise InputError(
            f"the triplets are not a literal list of word indices and sentiments: {listed!r:.80}; "
            f"write them as in {_EXAMPLE}"
        ) from None


def _span(indices: list[int]) -> Span | None:
    """A span lists either all its words or its first and last."""
    if list(indices) == _IMPLICIT:
        return None
    if not indices or any(type(index) is not int for index in indices):
        raise InputError(f"a span must list word indices, such as [3, 4], not {indices!r:.60}")
    if len(indices) > 2 and list(indices) != list(range(indices[0], indices[0] + len(indices))):
        raise InputError(
            f"the span {indices!r:.60} has a gap or runs backwards; "
            "list neighbouring words in order, or only the first and last"
        )
    return indices[0], indices[-1] + 1
