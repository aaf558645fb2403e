"""`model.span_representation`."""

from abc import ABC, abstractmethod

from allennlp.common import Registrable
from torch import Tensor, nn

from span_aste_allennlp.modules import spans


class SpanRepresentation(Registrable, ABC):
    """A torch module that is built with `input_dim`, the size of a word's vector.

    `modules.spans.Spans` does all of this, with a width embedding, for one method of yours.
    """

    default_implementation = "endpoint"
    output_dim: int

    @abstractmethod
    def forward(self, words: Tensor, spans: Tensor) -> Tensor:
        """(batch, words, input_dim) and (spans, 3) to (spans, output_dim).

        A span is its row, its first word and its last word.
        """

    @abstractmethod
    def project(self, words: Tensor, spans: Tensor, layer: nn.Linear) -> Tensor:
        """`layer(self(words, spans))`, which runs on every span and may have a cheaper form."""


@SpanRepresentation.register("endpoint")
class Endpoint(spans.EndpointSpans, SpanRepresentation): ...


@SpanRepresentation.register("max_pooling")
class MaxPooling(spans.MaxPooledSpans, SpanRepresentation): ...


@SpanRepresentation.register("mean_pooling")
class MeanPooling(spans.MeanPooledSpans, SpanRepresentation): ...
