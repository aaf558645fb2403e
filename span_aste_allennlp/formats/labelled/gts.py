r"""The Grid Tagging Scheme's JSON: each triple tags the sentence twice, as in `tea\B was\O`."""

from collections.abc import Iterator
from typing import Any

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.formats.files.entries import Located, expecting
from span_aste_allennlp.formats.labelled.job import Items, Job
from span_aste_allennlp.formats.labelled.tokenised import (
    explicit_spans,
    record_from_words,
    record_to_words,
)
from span_aste_allennlp.records import Record, Span, Triplet

_SHAPE = (
    'a GTS item has "sentence" and "triples", each with "target_tags", "opinion_tags" '
    'and "sentiment"'
)


def recognises(item: Record) -> bool:
    return "sentence" in item and "triples" in item


def read(items: Items, job: Job) -> Iterator[Located]:
    return job.parse_each(items, _parse)


def _parse(item: Record) -> Record:
    with expecting(_SHAPE):
        tokens = item["sentence"].split()
        triplets = [
            Triplet(target, opinion, triple["sentiment"])
            for triple in item["triples"]
            for target in _spans(triple, "target_tags", len(tokens))
            for opinion in _spans(triple, "opinion_tags", len(tokens))
        ]
    others = {key: value for key, value in item.items() if key not in ("sentence", "triples")}
    return others | record_from_words(tokens, triplets)


def render(record: Record, number: int) -> dict[str, Any]:
    tokens, triplets = record_to_words(record, "GTS")
    identifier = str(record.get("id", number))
    triples = [
        {
            "uid": f"{identifier}-{index}",
            "target_tags": _tags(tokens, target),
            "opinion_tags": _tags(tokens, opinion),
            "sentiment": triplet.sentiment,
        }
        for index, triplet in enumerate(triplets)
        for target, opinion in [explicit_spans(triplet, "GTS")]
    ]
    return {"id": identifier, "sentence": " ".join(tokens), "triples": triples}


def _spans(triple: Record, key: str, length: int) -> list[Span]:
    tags = [tagged.rpartition("\\")[2] for tagged in triple[key].split()]
    if len(tags) != length:
        raise InputError(f'"{key}" tags {len(tags)} words of {length}; tag each word once')
    spans: list[Span] = []
    for index, tag in enumerate(tags):
        if tag == "B":
            spans.append((index, index + 1))
        elif tag == "I" and spans and spans[-1][1] == index:
            spans[-1] = (spans[-1][0], index + 1)
        elif tag != "O":
            raise InputError(
                f'"{key}" has {tag!r:.20} at word {index}; '
                "use B for a span's first word, I for its others and O elsewhere"
            )
    if not spans:
        raise InputError(f'"{key}" marks no span; tag its first word with B')
    return spans


def _tags(tokens: list[str], span: Span) -> str:
    tags = dict.fromkeys(range(*span), "I") | {span[0]: "B"}
    return " ".join(f"{token}\\{tags.get(index, 'O')}" for index, token in enumerate(tokens))
