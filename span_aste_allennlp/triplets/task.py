"""The triplet task: its decoding, its record and its score."""

from collections.abc import Sequence
from dataclasses import dataclass

from span_aste_allennlp.records import Labels, Record, labels_of, text_of, with_labels
from span_aste_allennlp.text.pieces import Arrays
from span_aste_allennlp.text.segments import Segment
from span_aste_allennlp.triplets import scoring
from span_aste_allennlp.triplets.decoding import TripletDecoder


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
