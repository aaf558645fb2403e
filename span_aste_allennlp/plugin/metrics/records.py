"""The tasks' scores as an AllenNLP metric."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import torch
from allennlp.common.util import is_distributed
from allennlp.training.metrics import Metric
from overrides import overrides

from span_aste_allennlp.pipeline.task import Task, score
from span_aste_allennlp.plugin.dataset_readers.segments import Source
from span_aste_allennlp.records import Labels, Record


@Metric.register("span_aste")
class RecordMetric(Metric):
    """ASTE, ATE and OTE scores, or Dice for the sarcasm task.

    Whole records are scored against their own gold, so a label that the model cannot reach is
    missed, and the figures are those of `allennlp evaluate`.
    """

    supports_distributed = True

    def __init__(self, task: Task) -> None:
        self.task = task
        self._seen: list[tuple[int, Record, Labels]] = []

    def __call__(self, found: Sequence[Labels], sources: Iterable[Source]) -> None:
        self._seen += [
            (source.key, source.record, labels)
            for source, labels in zip(sources, found, strict=True)
            if source.record is not None
        ]

    @overrides
    def get_metric(self, reset: bool = False) -> dict[str, float]:
        shares: list[Any] = [self._seen]
        if is_distributed():
            shares *= torch.distributed.get_world_size()
            torch.distributed.all_gather_object(shares, self._seen)
        gold: dict[int, Record] = {}
        predicted: dict[int, Labels] = defaultdict(Labels)
        for share in shares:
            for key, gold[key], labels in share:
                predicted[key].update(labels)
        if reset:
            self.reset()
        return score(self.task, ((gold[key], predicted[key]) for key in gold))

    @overrides
    def reset(self) -> None:
        self._seen = []
