"""What differs between tasks once a network has run: decoding, the record, and the score."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

from span_aste_allennlp import scoring
from span_aste_allennlp.decoding import TripletDecoder
from span_aste_allennlp.records import Labels, Record, labels_of, text_of, with_labels
from span_aste_allennlp.text.pieces import Arrays
from span_aste_allennlp.text.segments import Segment


class Task(Protocol):
    def decode(self, outputs: Arrays, segments: Sequence[Segment]) -> list[Labels]: ...

    def annotate(self, record: Record, labels: Labels) -> Record: ...

    def count(self, gold: Record, predicted: Labels) -> scoring.Counts: ...

    def metrics(self, counts: scoring.Counts) -> dict[str, float]: ...


def score(task: Task, results: Iterable[tuple[Record, Labels]]) -> dict[str, float]:
    """The metrics of gold records, each with what was predicted for it."""
    counts: scoring.Counts = Counter()
    for gold, predicted in results:
        counts.update(task.count(gold, predicted))
    return task.metrics(counts)


@dataclass
class TripletTask:
    sentiments: list[str]
    decoder: TripletDecoder

    def decode(self, outputs: Arrays, segments: Sequence[Segment]) -> list[Labels]:
        return self.decoder.decode(outputs, segments, self.sentiments)

    def annotate(self, record: Record, labels: Labels) -> Record:
        return with_labels(record, labels)

    def count(self, gold: Record, predicted: Labels) -> scoring.Counts:
        wanted = labels_of(gold, self.sentiments)
        counts = scoring.count_triplets(wanted, predicted, text_of(gold))
        return counts + scoring.count_pruning(wanted, predicted)

    def metrics(self, counts: scoring.Counts) -> dict[str, float]:
        return scoring.triplet_metrics(counts)
