"""File formats, to and from records."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from span_aste_allennlp.errors import located
from span_aste_allennlp.formats import hashes
from span_aste_allennlp.formats.source import Located, filled_lines
from span_aste_allennlp.records import SENTIMENTS, labels_of, sentiment_named

__all__ = ["Located", "read_labelled"]


def read_labelled(path: str | Path, sentiments: Sequence[str] = SENTIMENTS) -> Iterator[Located]:
    for line, where in filled_lines(path):
        with located(where):
            record = json.loads(line) if line.startswith('{"') else hashes.parse(line)
            labels_of(record, sentiments)
            for triplet in record["triplets"]:
                triplet["sentiment"] = sentiment_named(triplet["sentiment"], sentiments)
        yield Located(record, where)
