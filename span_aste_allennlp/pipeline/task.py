"""What differs between tasks once a network has run: decoding, the record, and the score."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Protocol

from span_aste_allennlp.records import Labels, Record
from span_aste_allennlp.text.pieces import Arrays
from span_aste_allennlp.text.segments import Segment
from span_aste_allennlp.triplets.scoring import Counts


class Task(Protocol):
    def decode(self, outputs: Arrays, segments: Sequence[Segment]) -> list[Labels]: ...

    def annotate(self, record: Record, labels: Labels) -> Record: ...

    def count(self, gold: Record, predicted: Labels) -> Counts: ...

    def metrics(self, counts: Counts) -> dict[str, float]: ...


def score(task: Task, results: Iterable[tuple[Record, Labels]]) -> dict[str, float]:
    """The metrics of gold records, each with what was predicted for it."""
    counts: Counts = Counter()
    for gold, predicted in results:
        counts.update(task.count(gold, predicted))
    return task.metrics(counts)
