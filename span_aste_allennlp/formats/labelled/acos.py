"""ACOS's format: a sentence, then a tab before each label, such as `1,2 FOOD#QUALITY 0 0,1`."""

import re
from collections.abc import Iterator

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.formats.files.entries import Located
from span_aste_allennlp.formats.labelled.job import Items, Job
from span_aste_allennlp.formats.labelled.tokenised import record_from_words
from span_aste_allennlp.records import Record, Span, Triplet

SENTIMENT_CODES = {"0": "negative", "1": "neutral", "2": "positive"}
OFFSETS = r"-?\d{1,9},-?\d{1,9}"
_LABEL = re.compile(rf"({OFFSETS}) (.+) ([012]) ({OFFSETS})")
_EMPTY_SPAN = "a label was left out, since one of its spans holds no word"


def recognises(line: str) -> bool:
    return any(_LABEL.fullmatch(cell.strip()) for cell in line.split("\t")[1:2])


def read(lines: Items, job: Job) -> Iterator[Located]:
    def parse(line: str) -> Record:
        sentence, *labels = line.split("\t")
        if not labels:
            raise InputError(
                "this line has no tab; put one before each label, or one at the end of a "
                "sentence that has no opinion"
            )
        triplets = []
        for label in filter(str.strip, labels):
            match = _LABEL.fullmatch(" ".join(label.split()))
            if match is None:
                raise InputError(
                    f"{label!r:.80} is not an ACOS label; write the target's words, the category, "
                    "0, 1 or 2 and the opinion's words, as in 1,2 FOOD#QUALITY 0 0,1"
                )
            spans = span_from(match[1]), span_from(match[4])
            if any(span and span[0] == span[1] for span in spans):
                job.remark(_EMPTY_SPAN)
            else:
                triplets.append(Triplet(*spans, SENTIMENT_CODES[match[3]], match[2]))
        return record_from_words(sentence.split(), triplets)

    return job.parse_each(lines, parse)


def span_from(offsets: str) -> Span | None:
    start, end = map(int, offsets.split(","))
    return None if start == end == -1 else (start, end)
