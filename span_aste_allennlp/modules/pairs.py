"""The triplet module: a sentiment, or invalid, for each (target, opinion) pair."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from span_aste_allennlp.modules.layers import BUCKETS, Classifier, bucket, linear, range_max


class Pool(NamedTuple):
    spans: Tensor  # (kept, 3); an implicit span's words are -1
    vectors: Tensor  # (kept, span_dim)


class ConcatenatedPairs(nn.Module):
    """The paper's: [target; opinion; distance]. A `distance_dim` of 0 leaves the distance out."""

    def __init__(
        self,
        word_dim: int,
        span_dim: int,
        classes: int,
        hidden_dim: int = 150,
        distance_dim: int = 128,
        dropout: float = 0.4,
    ) -> None:
        super().__init__()
        self.distance = nn.Embedding(BUCKETS, distance_dim) if distance_dim else None
        self.classifier = Classifier(2 * span_dim + distance_dim, hidden_dim, classes, dropout)

    def forward(self, words: Tensor, targets: Pool, opinions: Pool, pairs: Tensor) -> Tensor:
        """`pairs` indexes the two pools: (pairs, 2) to (pairs, classes)."""
        return self.classifier(self.first_layer(words, targets, opinions, pairs))

    def first_layer(self, words: Tensor, targets: Pool, opinions: Pool, pairs: Tensor) -> Tensor:
        # The layer is linear in the parts, so each span is projected once, not once a pair.
        dim, layer = targets.vectors.size(1), self.classifier.first
        target, opinion = _paired(
            nn.functional.linear(targets.vectors, layer.weight[:, :dim], layer.bias),
            opinions.vectors @ layer.weight[:, dim : 2 * dim].T,
            pairs,
        )
        if self.distance is None:
            return target + opinion
        distances = self.distance.weight @ layer.weight[:, 2 * dim :].T
        buckets = bucket(distance(*_paired(targets.spans, opinions.spans, pairs)))
        return target + opinion + distances.index_select(0, buckets)


class RichPairs(ConcatenatedPairs):
    """Adds the words between the spans, the spans' product, and which of them comes first."""

    def __init__(
        self,
        word_dim: int,
        span_dim: int,
        classes: int,
        hidden_dim: int = 256,
        distance_dim: int = 128,
        dropout: float = 0.2,
    ) -> None:
        super().__init__(word_dim, span_dim, classes, hidden_dim, distance_dim, dropout)
        self.between = linear(word_dim, hidden_dim)
        self.target_factor = linear(span_dim, hidden_dim)
        self.opinion_factor = linear(span_dim, hidden_dim)
        self.direction = nn.Embedding.from_pretrained(torch.zeros(2 * BUCKETS, hidden_dim), False)

    def first_layer(self, words: Tensor, targets: Pool, opinions: Pool, pairs: Tensor) -> Tensor:
        target, opinion = _paired(targets.spans, opinions.spans, pairs)
        first = torch.minimum(target[:, 2], opinion[:, 2]) + 1
        last = torch.maximum(target[:, 1], opinion[:, 1]) - 1
        has_gap = (first <= last) & _are_named(target, opinion)
        first, last = torch.where(has_gap, first, 0), torch.where(has_gap, last, 0)
        between = range_max(self.between(words), opinion[:, 0], first, last) * has_gap[:, None]
        factors = _paired(
            self.target_factor(targets.vectors), self.opinion_factor(opinions.vectors), pairs
        )
        side = (opinion[:, 1] > target[:, 1]).long()
        direction = self.direction(side * BUCKETS + bucket(distance(target, opinion)))
        extra = between + factors[0] * factors[1] + direction
        return super().first_layer(words, targets, opinions, pairs) + extra


def distance(targets: Tensor, opinions: Tensor) -> Tensor:
    """min(|b - c|, |a - d|) for targets (a, b) and opinions (c, d); 0 if one is implicit."""
    gaps = torch.minimum(
        (targets[:, 2] - opinions[:, 1]).abs(), (targets[:, 1] - opinions[:, 2]).abs()
    )
    return torch.where(_are_named(targets, opinions), gaps, 0)


def _are_named(targets: Tensor, opinions: Tensor) -> Tensor:
    return torch.minimum(targets[:, 1], opinions[:, 1]) >= 0


def _paired(targets: Tensor, opinions: Tensor, pairs: Tensor) -> tuple[Tensor, Tensor]:
    return targets.index_select(0, pairs[:, 0]), opinions.index_select(0, pairs[:, 1])
