"""The Chinese ASQP sets' format: `茶很凉####[['口感', '0,1', '1,3', '0']]`, in characters."""

import re
from collections.abc import Iterator

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.formats.files.entries import Located
from span_aste_allennlp.formats.labelled.acos import OFFSETS, SENTIMENT_CODES, span_from
from span_aste_allennlp.formats.labelled.job import Items, Job, record_of
from span_aste_allennlp.formats.labelled.phrases import fields_of
from span_aste_allennlp.records import Record, Triplet

_LABELS = re.compile(rf"""####\s*\[\s*[(\[][^\[\]]*?(?:,\s*['"]{OFFSETS}['"]){{2}}""")
_FIELDS = re.compile(rf"(.*)\t({OFFSETS})\t({OFFSETS})\t([012])")


def recognises(line: str) -> bool:
    return _LABELS.search(line) is not None


def read(lines: Items, job: Job) -> Iterator[Located]:
    return job.parse_each(lines, _parse)


def _parse(line: str) -> Record:
    text, labels = fields_of(line)
    return record_of(text, map(_triplet, labels))


def _triplet(label: list[str]) -> Triplet:
    match = _FIELDS.fullmatch("\t".join(label))
    if match is None:
        raise InputError(
            f"the label {label!r:.120} has the wrong fields; write the category, the target's and "
            "the opinion's offsets and 0, 1 or 2, as in ['taste', '0,1', '1,3', '0']"
        )
    return Triplet(span_from(match[2]), span_from(match[3]), SENTIMENT_CODES[match[4]], match[1])
