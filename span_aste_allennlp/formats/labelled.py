"""Reads labelled data in whichever format it has."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.formats import asote, bartabsa, gts, hashes, json_items
from span_aste_allennlp.formats.entries import Located, at_least_one, parse_each, stop_at_failure
from span_aste_allennlp.formats.source import HEAD_LINES, Source, open_source
from span_aste_allennlp.records import SENTIMENTS, Record, labels_of, sentiment_named, text_of


def read_labelled(path: str | Path, sentiments: Sequence[str] = SENTIMENTS) -> Iterator[Located]:
    """Checked records, each with `text` and `triplets`. The first bad one raises `InputError`."""

    def check(record: Record) -> Record:
        labels_of(record, sentiments)
        for triplet in record["triplets"]:
            if triplet["opinion"] is not None:
                triplet["sentiment"] = sentiment_named(triplet["sentiment"], sentiments)
        return record | {"text": text_of(record)}

    with open_source(path) as source:
        if source.is_workbook:
            raise InputError(
                f"{source.name} is a workbook or an archive; labelled data must be text: "
                "JSON records, ####, GTS, BARTABSA or ASOTE"
            )
        entries = read_json(source) if json_items.recognises(source) else read_hashes(source)
        yield from stop_at_failure(at_least_one(parse_each(entries, check), source.name))


def read_hashes(source: Source) -> Iterator[Located]:
    return parse_each(source.filled_lines(), hashes.parse)


def read_json(source: Source) -> Iterator[Located]:
    """Our own records as they are, and other systems' turned into ours."""
    items = json_items.read(source)
    first = list(islice(items, HEAD_LINES))
    foreign = [item for item, _ in first if "triplets" not in item]
    items = chain(first, items)
    if any(map(asote.recognises, foreign)):
        return asote.read(items)
    if any(map(gts.recognises, foreign)):
        return parse_each(items, gts.parse)
    if any(map(bartabsa.recognises, foreign)):
        return parse_each(items, bartabsa.parse)
    return items
