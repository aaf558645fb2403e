"""Score a model on `####` files as they are, and with their sentences typed normally."""

import re
import sys

from span_aste_allennlp import Extractor
from span_aste_allennlp.formats import read_labelled
from span_aste_allennlp.pipeline.task import score
from span_aste_allennlp.records import Labels, Record, Span, Triplet, labels_of, with_labels

_JOINS_LEFT = re.compile(r"[.,;:!?%)\]]+|''|n't|'(s|m|d|re|ve|ll)", re.IGNORECASE)
_JOINS_RIGHT = ("(", "[", "$", "``")


def typed_record(record: Record) -> Record:
    """The record with punctuation and contractions attached, and no tokens."""
    text, previous = "", "("
    starts, ends = {}, {}
    for token in re.finditer(r"\S+", record["text"]):
        text += "" if previous in _JOINS_RIGHT or _JOINS_LEFT.fullmatch(token[0]) else " "
        starts[token.start()] = len(text)
        text += '"' if token[0] in ("``", "''") else token[0]
        ends[token.end()], previous = len(text), token[0]

    def moved(span: Span) -> Span:
        return starts[span[0]], ends[span[1]]

    triplets = {
        Triplet(target and moved(target), opinion and moved(opinion), sentiment): 1.0
        for target, opinion, sentiment, *_ in labels_of(record).triplets
    }
    return with_labels({"text": text}, Labels(triplets))


if __name__ == "__main__":
    pipeline = Extractor.load(sys.argv[1]).pipeline
    for path in sys.argv[2:]:
        gold = [record for record, _ in read_labelled(path)]
        for form, records in (("tokenised", gold), ("typed", list(map(typed_record, gold)))):
            print(path, form, f"{score(pipeline.task, pipeline.label(records))['aste_f1']:.4f}")
