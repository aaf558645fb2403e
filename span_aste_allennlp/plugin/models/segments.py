"""What the models of both tasks share: the encoder's files, precision, metrics and prediction."""

from abc import ABC, abstractmethod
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
from allennlp.nn.util import move_to_device
from overrides import overrides
from torch import Tensor

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.pipeline.task import Task
from span_aste_allennlp.plugin import stored
from span_aste_allennlp.plugin.configs import refuse_unknown
from span_aste_allennlp.plugin.dataset_readers.fields import as_tensors
from span_aste_allennlp.plugin.dataset_readers.segments import Source
from span_aste_allennlp.plugin.encoders import Encoder
from span_aste_allennlp.plugin.hardware import set_precision
from span_aste_allennlp.plugin.metrics.records import RecordMetric
from span_aste_allennlp.records import Labels, text_of
from span_aste_allennlp.text.pieces import Arrays


class SegmentModel(Model, ABC):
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
        elif self.continue_from is None:
            yield encoder.construct(vocab=self.vocab)
        else:
            with stored.opened(self.continue_from) as archive:
                yield encoder.construct(vocab=self.vocab, stored=stored.encoder_folder(archive))
                stored.copy_weights(archive, self)
        self.vocab.splitter = self.network.encoder.splitter  # the reader's fields index by it
        if self.serialization_dir and is_global_primary() and not _archive_guard.is_loading():
            stored.save_encoder(self.network.encoder, Path(self.serialization_dir))

    @abstractmethod
    def loss(self, scores: Any, **labels: Any) -> Tensor:
        """The network's scores and a batch of the reader's label fields to a sum over the rows."""

    @overrides(check_signature=False)
    def forward(
        self,
        segments: dict[str, Tensor],
        sources: Sequence[Source],
        conventions: Tensor | None = None,
        is_filler: bool = False,
        **labels: Any,
    ) -> dict[str, Any]:
        """Gives `loss` if there are labels and, out of training, the network's output tensors.

        `segments` has `piece_ids`, `piece_mask` and `piece_words`, each (batch, pieces), and
        `word_mask`, (batch, words). `sources` only passes through, for metrics and decoding.
        """
        lengths = [len(source.segment.words) for source in sources]
        scores = self._scores(**segments, conventions=conventions, lengths=lengths)
        output: dict[str, Any] = {}
        if labels:
            output["loss"] = self.loss(scores, **labels) * (0 if is_filler else 1 / len(sources))
        if not self.training:
            output |= scores.outputs() | {"sources": sources}
            if labels and not is_filler:
                self.metric(self._decoded(output), sources)
        return output

    @overrides(check_signature=False)
    def make_output_human_readable(self, output_dict: dict[str, Any]) -> dict[str, list[Any]]:
        """The record of each instance, with what was found in that segment of it."""
        if "sources" not in output_dict:
            raise InputError("the model is in training mode; call its eval() before predicting")
        records = [
            self.task.annotate({"text": text_of(record or {"tokens": segment.words})}, labels)
            for (segment, record, _), labels in zip(
                output_dict["sources"], self._decoded(output_dict), strict=True
            )
        ]
        return {key: [record[key] for record in records] for key in records[0]}

    @overrides
    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        # The trainer asks after every batch; only a finished validation pass is worth scoring.
        return self.metric.get_metric(reset) if reset and not self.training else {}

    def predict_arrays(self, inputs: Arrays) -> Arrays:
        """The pipeline's network. It splits a batch that raises `MemoryError`."""
        try:
            with torch.inference_mode():
                tensors = move_to_device(as_tensors(inputs), self.device)
                return _to_arrays(self._scores(**tensors).outputs())
        except torch.OutOfMemoryError as error:
            raise MemoryError(str(error)) from None

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def _scores(self, **inputs: Any) -> Any:
        set_precision(self.network.encoder, self.precision)
        return self.network(**inputs)

    def _decoded(self, output: dict[str, Any]) -> list[Labels]:
        segments = [source.segment for source in output["sources"]]
        return self.task.decode(_to_arrays(output), segments)


def _to_arrays(output: dict[str, Any]) -> Arrays:
    return {name: item.numpy(force=True) for name, item in output.items() if torch.is_tensor(item)}
