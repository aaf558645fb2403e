"""What the models of both tasks share: the encoder's files, precision, metrics and prediction."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from allennlp import _archive_guard
from allennlp.common import Lazy
from allennlp.common.util import is_global_primary
from allennlp.data import Vocabulary
from allennlp.models import Model
from allennlp.nn import RegularizerApplicator
from overrides import overrides

from span_aste_allennlp.pipeline.task import Task
from span_aste_allennlp.plugin import stored
from span_aste_allennlp.plugin.configs import refuse_unknown
from span_aste_allennlp.plugin.encoders import Encoder
from span_aste_allennlp.plugin.hardware import set_precision
from span_aste_allennlp.plugin.metrics.records import RecordMetric
from span_aste_allennlp.records import Record
from span_aste_allennlp.text.pieces import Arrays
from span_aste_allennlp.text.segments import Segment


class SegmentModel(Model):
    """A subclass builds `network` inside `building`, and says what its loss is."""

    default_predictor = "span_aste"
    network: Any

    def __init__(
        self,
        vocab: Vocabulary,
        precision: str = "auto",
        continue_from: str | None = None,
        regularizer: RegularizerApplicator = None,
        serialization_dir: str | None = None,
        ddp_accelerator: Any = None,
        **unknown: Any,
    ) -> None:
        refuse_unknown("model", unknown)
        super().__init__(vocab, regularizer, serialization_dir, ddp_accelerator)
        self.precision, self.continue_from = precision, continue_from

    @contextmanager
    def building(self, task: Task, encoder: Lazy[Encoder]) -> Iterator[Any]:
        """Gives the encoder. Afterwards, loads the weights of the archive to continue from."""
        self.task, self.metric = task, RecordMetric(task)
        if _archive_guard.is_loading():
            folder = stored.encoder_folder(Path(self.serialization_dir))
            yield encoder.construct(vocab=self.vocab, stored=folder)
            return
        if self.continue_from is None:
            yield encoder.construct(vocab=self.vocab)
        else:
            with stored.opened(self.continue_from) as archive:
                yield encoder.construct(vocab=self.vocab, stored=stored.encoder_folder(archive))
                stored.copy_weights(archive, self)
        if self.serialization_dir is not None and is_global_primary():
            stored.save_encoder(self.network.encoder, Path(self.serialization_dir))

    def loss(self, scores: Any, **labels: Any) -> torch.Tensor:
        raise NotImplementedError

    @overrides(check_signature=False)
    def forward(
        self,
        segments: Sequence[Segment],
        sources: Sequence[tuple[int, Record]],
        is_filler: bool = False,
        **labels: Any,
    ) -> dict[str, Any]:
        splitter = self.network.encoder.splitter
        scores = self._scores(splitter.batch([splitter.split(item.words) for item in segments]))
        output: dict[str, Any] = {}
        if labels:
            output["loss"] = self.loss(scores, **labels) * (0 if is_filler else 1 / len(segments))
        if not self.training:
            output["labels"] = self.task.decode(_to_arrays(scores), segments)
            if labels and not is_filler:
                self.metric(output["labels"], sources)
        return output

    @overrides
    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        # The trainer asks after every batch; only a finished validation pass is worth scoring.
        return self.metric.get_metric(reset) if reset and not self.training else {}

    def predict_arrays(self, inputs: Arrays) -> Arrays:
        with torch.inference_mode():
            return _to_arrays(self._scores(inputs))

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def _scores(self, inputs: Arrays) -> Any:
        device = self.device
        set_precision(self.network.encoder, self.precision)
        return self.network(
            **{name: torch.from_numpy(array).to(device) for name, array in inputs.items()}
        )


def _to_arrays(scores: Any) -> Arrays:
    return {name: tensor.numpy(force=True) for name, tensor in scores.outputs().items()}
