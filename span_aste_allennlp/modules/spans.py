"""Span representations: a vector for each span, from its words and its width."""

from abc import ABC, abstractmethod

import torch
from torch import Tensor, nn

from span_aste_allennlp.modules.layers import BUCKETS, bucket, pick, range_max, range_mean


def candidate_spans(word_mask: Tensor, max_width: int) -> tuple[Tensor, Tensor]:
    """Every (row, first word, width) as a list of spans, and which fit: (batch, words * width)."""
    rows, first, extra = torch.meshgrid(
        [torch.arange(size, device=word_mask.device) for size in (*word_mask.shape, max_width)],
        indexing="ij",
    )
    last = first + extra
    fits = last < word_mask.sum(1)[:, None, None]
    spans = torch.stack([rows, first, torch.where(fits, last, first)], dim=-1)
    return spans.flatten(0, 2), fits.flatten(1)


class Spans(nn.Module, ABC):
    """[content; width embedding]. A `width_dim` of 0 leaves the width out."""

    def __init__(self, content_dim: int, width_dim: int) -> None:
        super().__init__()
        self.width = nn.Embedding(BUCKETS, width_dim) if width_dim else None
        self.output_dim = content_dim + width_dim

    def forward(self, words: Tensor, spans: Tensor) -> Tensor:
        """(spans, output_dim)"""
        content = self.content(words, *spans.unbind(1))
        if self.width is None:
            return content
        return torch.cat([content, self.width(width_buckets(spans))], dim=-1)

    @abstractmethod
    def content(self, words: Tensor, rows: Tensor, first: Tensor, last: Tensor) -> Tensor:
        """(batch, words, input_dim) and three times (spans,) to (spans, content_dim)."""

    def project(self, words: Tensor, spans: Tensor, layer: nn.Linear) -> Tensor:
        """`layer(self(words, spans))`. A subclass may know a cheaper way."""
        return layer(self(words, spans))


class EndpointSpans(Spans):
    """The paper's: [first word; last word; width]."""

    def __init__(self, input_dim: int, width_dim: int = 20) -> None:
        super().__init__(2 * input_dim, width_dim)

    def content(self, words: Tensor, rows: Tensor, first: Tensor, last: Tensor) -> Tensor:
        return torch.cat([pick(words, rows, first), pick(words, rows, last)], dim=-1)

    def project(self, words: Tensor, spans: Tensor, layer: nn.Linear) -> Tensor:
        # The layer is linear in the parts, so each word is projected once, not once a span.
        dim, weight = words.size(-1), layer.weight
        rows, first, last = spans.unbind(1)
        projected = pick(nn.functional.linear(words, weight[:, :dim], layer.bias), rows, first)
        projected = projected + pick(words @ weight[:, dim : 2 * dim].T, rows, last)
        if self.width is None:
            return projected
        widths = self.width.weight @ weight[:, 2 * dim :].T
        return projected + widths.index_select(0, width_buckets(spans))


class MaxPooledSpans(Spans):
    def __init__(self, input_dim: int, width_dim: int = 20) -> None:
        super().__init__(input_dim, width_dim)

    def content(self, words: Tensor, rows: Tensor, first: Tensor, last: Tensor) -> Tensor:
        return range_max(words, rows, first, last)


class MeanPooledSpans(Spans):
    def __init__(self, input_dim: int, width_dim: int = 20) -> None:
        super().__init__(input_dim, width_dim)

    def content(self, words: Tensor, rows: Tensor, first: Tensor, last: Tensor) -> Tensor:
        return range_mean(words, rows, first, last)


def width_buckets(spans: Tensor) -> Tensor:
    return bucket(spans[:, 2] - spans[:, 1])
