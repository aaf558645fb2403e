"""BARTABSA's JSON: parallel lists of aspects and opinions, in half-open word indices."""

from collections.abc import Iterator
from typing import Any

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.formats.files.entries import Located, expecting
from span_aste_allennlp.formats.labelled.job import Items, Job
from span_aste_allennlp.formats.labelled.tokenised import (
    explicit_spans,
    record_from_words,
    record_to_words,
    short_sentiment,
)
from span_aste_allennlp.records import Record, Span, Triplet

_KEYS = ("raw_words", "words", "aspects", "opinions")
_SHAPE = (
    'a BARTABSA item has "words", "aspects" with "from", "to" and "polarity", '
    'and "opinions" with "from" and "to"'
)


def recognises(item: Record) -> bool:
    return "words" in item and "aspects" in item and "text" not in item


def read(items: Items, job: Job) -> Iterator[Located]:
    return job.parse_each(items, _parse)


def _parse(item: Record) -> Record:
    with expecting(_SHAPE):
        aspects, opinions = item["aspects"], item["opinions"]
        if [a.get("index") for a in aspects] != [o.get("index") for o in opinions]:
            raise InputError(
                f"its {len(aspects)} aspects and {len(opinions)} opinions do not pair up; "
                'list one of each for every triplet, with the same "index"'
            )
        triplets = [
            Triplet((aspect["from"], aspect["to"]), (op["from"], op["to"]), aspect["polarity"])
            for aspect, op in zip(aspects, opinions, strict=True)
        ]
        others = {key: value for key, value in item.items() if key not in _KEYS}
        return others | record_from_words(item["words"], triplets)


def render(record: Record, _number: int) -> dict[str, Any]:
    tokens, triplets = record_to_words(record, "BARTABSA")
    spans = [explicit_spans(triplet, "BARTABSA") for triplet in triplets]

    def term(index: int, span: Span) -> dict[str, Any]:
        return {"index": index, "from": span[0], "to": span[1], "term": tokens[span[0] : span[1]]}

    return {
        "raw_words": " ".join(tokens),
        "words": tokens,
        "aspects": [
            term(index, spans[index][0]) | {"polarity": short_sentiment(triplet.sentiment)}
            for index, triplet in enumerate(triplets)
        ],
        "opinions": [term(index, opinion) for index, (_, opinion) in enumerate(spans)],
    }
