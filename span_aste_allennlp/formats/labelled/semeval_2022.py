"""The JSON of SemEval-2022's structured sentiment task. Holders and intensities are not read."""

from collections.abc import Iterator

from span_aste_allennlp.formats.files.entries import Located, expecting
from span_aste_allennlp.formats.labelled.job import Items, Job, keep_as_mentions
from span_aste_allennlp.records import Record, Span, Triplet, span_of, text_of, triplet_object

_SHAPE = (
    'a SemEval-2022 item has "text" and "opinions", each with "Polarity", and a "Target" and a '
    '"Polar_expression" such as [["the price"], ["12:21"]]'
)
_IN_PARTS = "a span in several parts was read as one, from its first part to its last"
_NO_POLARITY = "a label was left out, since it has no polarity"


def recognises(item: Record) -> bool:
    return "sent_id" in item and isinstance(item.get("opinions"), list)


def read(items: Items, job: Job) -> Iterator[Located]:
    def span(term: list[list[str]], text: str) -> Span | None:
        parts = []
        for words, offsets in zip(*term, strict=True):
            start, end = map(int, offsets.split(":"))
            parts.append(span_of({"text": words, "start": start, "end": end}, text))
        if len(parts) > 1:
            job.remark(_IN_PARTS)
        return (min(parts)[0], max(end for _, end in parts)) if parts else None

    def parse(item: Record) -> Record:
        text = text_of(item)
        record = {key: value for key, value in item.items() if key != "opinions"}
        record["triplets"] = []
        with expecting(_SHAPE):
            for label in item["opinions"]:
                spans = span(label["Target"], text), span(label["Polar_expression"], text)
                triplet = triplet_object(Triplet(*spans, label["Polarity"]), text)
                if label["Polarity"]:
                    record["triplets"].append(triplet)
                else:
                    job.remark(_NO_POLARITY)
                    keep_as_mentions(record, triplet)
        return record

    return job.parse_each(items, parse)
