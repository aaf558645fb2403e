"""ASOTE's JSON Lines: a line for each aspect of a sentence, or one line if it has none."""

from collections.abc import Iterator

from span_aste_allennlp.formats.files.entries import Located, expecting
from span_aste_allennlp.formats.labelled.job import Items, Job
from span_aste_allennlp.formats.labelled.tokenised import record_from_words
from span_aste_allennlp.records import ErrorRecord, Record, Span, Triplet

_SHAPE = (
    'an ASOTE line has "words", and may have an "aspect_term" and "opinions", each with '
    'an "opinion_term" and a "polarity"; a term has "start" and "end"'
)


def recognises(item: Record) -> bool:
    return "words" in item and "aspect_term" in item


def read(lines: Items, job: Job) -> Iterator[Located]:
    """One record for each sentence. Its lines need not be neighbours, so all are read first."""
    sentences: dict[tuple[str, str], Located] = {}
    for record, where in job.parse_each(lines, _parse):
        key = (where, "") if isinstance(record, ErrorRecord) else ("", record["text"])
        merged = sentences.setdefault(key, Located(record, where)).record
        if merged is not record:
            merged["triplets"] += record["triplets"]
            for target in record.get("targets", []):
                merged.setdefault("targets", []).append(target)
    yield from sentences.values()


def _parse(line: Record) -> Record:
    with expecting(_SHAPE):
        words = line["words"]
        # The aspect's own polarity, which may be "conflict", sums up its opinions' and is unused.
        triplets = [
            Triplet(_span(line["aspect_term"]), _span(pair["opinion_term"]), pair["polarity"])
            for pair in line.get("opinions", [])
            if "opinion_term" in pair
        ]
        is_lone = "aspect_term" in line and not triplets
        return record_from_words(words, triplets, [_span(line["aspect_term"])] if is_lone else [])


def _span(term: Record) -> Span:
    return term["start"], term["end"]
