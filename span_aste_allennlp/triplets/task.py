"""The triplet task: its decoding, its record and its score."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

from span_aste_allennlp.records import Labels, Record, labels_of, text_of, with_labels
from span_aste_allennlp.text.pieces import Arrays
from span_aste_allennlp.text.segments import Segment
from span_aste_allennlp.triplets import scoring
from span_aste_allennlp.triplets.categories import EncodedCategories
from span_aste_allennlp.triplets.decoding import TripletDecoder, located

EXPLICIT = "explicit"
"""The convention that `explicit_only` asks for, if the model has it."""
_BY_PAIR = {"pairs", "pair_probs", "pair_topics", "plain_topics", "category_logits"}


@dataclass
class TripletTask:
    """A network that has categories gives `category_logits` for its own, (pairs, categories).

    One that matches a user's gives what `EncodedCategories` reads.
    """

    sentiments: list[str]
    decoder: TripletDecoder
    explicit_decoder: TripletDecoder | None = None
    conventions: list[str] = field(default_factory=list)  # the first is the default
    categories: list[str] = field(default_factory=list)
    # What a user asked for, in a copy that `asked` made.
    explicit_only: bool = False
    listed: EncodedCategories | None = None

    def asked(
        self, threshold: float | None, explicit_only: bool, listed: EncodedCategories | None
    ) -> Self:
        task = copy.copy(self)
        task.explicit_only, task.listed = explicit_only, listed
        if explicit_only and self.explicit_decoder:
            task.decoder = self.explicit_decoder
        if threshold is not None:
            task.decoder = copy.copy(task.decoder)
            task.decoder.threshold = threshold
        return task

    @property
    def convention(self) -> int:
        has_own = self.explicit_only and EXPLICIT in self.conventions
        return self.conventions.index(EXPLICIT) if has_own else 0

    def decode(self, outputs: Arrays, segments: Sequence[Segment]) -> list[Labels]:
        if self.explicit_only:
            outputs = _named_pairs(outputs)
        found = self.decoder.decode(outputs, segments, self.sentiments)
        if self.listed is not None or self.categories:
            self._add_categories(found, outputs, segments)
        return found

    def _add_categories(
        self, found: list[Labels], outputs: Arrays, segments: Sequence[Segment]
    ) -> None:
        targets, opinions = (located(outputs[pool], segments) for pool in ("targets", "opinions"))
        pairs = {
            (targets[target][0], targets[target][2], opinions[opinion][2]): index
            for index, (target, opinion) in enumerate(outputs["pairs"].tolist())
        }
        for row, labels in enumerate(found):
            labels.triplets = {
                triplet._replace(category=self._category(outputs, pairs[row, *triplet[:2]])): p
                for triplet, p in labels.triplets.items()
            }

    def _category(self, outputs: Arrays, pair: int) -> str:
        if self.listed is not None:
            return self.listed.of_pair(outputs, pair)
        return self.categories[outputs["category_logits"][pair].argmax()]

    def annotate(self, record: Record, labels: Labels) -> Record:
        return with_labels(record, labels)

    def count(self, gold: Record, predicted: Labels) -> scoring.Counts:
        wanted = labels_of(gold, self.sentiments)
        counts = scoring.count_triplets(wanted, predicted, text_of(gold))
        return counts + scoring.count_pruning(wanted, predicted)

    def metrics(self, counts: scoring.Counts) -> dict[str, float]:
        return scoring.triplet_metrics(counts)


def _named_pairs(outputs: Arrays) -> Arrays:
    targets, opinions = outputs["pairs"].T
    is_named = (outputs["targets"][targets, 1] >= 0) & (outputs["opinions"][opinions, 1] >= 0)
    by_pair = outputs.keys() & _BY_PAIR
    return outputs | {name: outputs[name][is_named] for name in by_pair}
