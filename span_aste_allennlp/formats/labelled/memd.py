"""MEMD's JSON: quadruples in half-open word indices, where -1 is implicit."""

from collections.abc import Iterator

from span_aste_allennlp.formats.files.entries import Located, expecting
from span_aste_allennlp.formats.labelled.job import Items, Job
from span_aste_allennlp.formats.labelled.tokenised import record_from_words
from span_aste_allennlp.records import Record, Span, Triplet

_KEYS = ("raw_words", "task", "quadruples")
_SHAPE = (
    'a MEMD item has "raw_words" and "quadruples", each with "category", "sentiment", '
    'and an "aspect" and an "opinion" with "from" and "to"'
)


def recognises(item: Record) -> bool:
    return "raw_words" in item and "quadruples" in item


def read(items: Items, job: Job) -> Iterator[Located]:
    return job.parse_each(items, _parse)


def _parse(item: Record) -> Record:
    with expecting(_SHAPE):
        triplets = [
            Triplet(_span(q["aspect"]), _span(q["opinion"]), q["sentiment"], q["category"])
            for q in item["quadruples"]
        ]
        others = {key: value for key, value in item.items() if key not in _KEYS}
        return others | record_from_words(item["raw_words"].split(), triplets)


def _span(term: Record) -> Span | None:
    return None if term["from"] == -1 else (term["from"], term["to"])
