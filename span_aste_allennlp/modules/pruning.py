"""Pruners: which spans go on to be paired."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.triplets.decoding import INVALID, OPINION, TARGET


class Pruning(nn.Module, ABC):
    """A pool holds the best ceil(z * words) spans of its own sentence.

    When predicting, spans less likely than `min_probability` are left out as well.
    """

    def __init__(self, z: float = 0.5, min_probability: float = 0.0) -> None:
        super().__init__()
        if z <= 0:
            raise InputError(f"the pruner's z is {z}; it must be above 0")
        self.z, self.min_probability = z, min_probability

    @abstractmethod
    def forward(self, log_probs: Tensor, fits: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """(batch, spans, 3) mention scores to masks of the target and the opinion pools."""

    def pool_sizes(self, lengths: Sequence[int], max_width: int) -> list[int] | None:
        """How many spans each sentence's pools will hold, where that can be known beforehand."""
        built_in = (DualChannelPruning.forward, SingleChannelPruning.forward)
        if not self.training or type(self).forward not in built_in:
            return None
        budgets = self._budgets(torch.tensor(lengths)).long().tolist()
        return [
            min(budget, sum(max(0, length - extra) for extra in range(max_width)))
            for budget, length in zip(budgets, lengths, strict=True)
        ]

    def mention_loss(self, log_probs: Tensor, gold: Tensor) -> Tensor:
        """The negative log-likelihood of each span."""
        return -(gold * log_probs).sum(-1)

    def best(self, log_probs: Tensor, fits: Tensor, lengths: Tensor) -> Tensor:
        sizes = self._budgets(lengths)
        order = log_probs.masked_fill(~fits, -1e30).argsort(dim=1, descending=True)
        ranks = torch.arange(order.size(1), device=order.device).expand_as(order)
        pool = (torch.empty_like(order).scatter(1, order, ranks) < sizes[:, None]) & fits
        if self.training or not self.min_probability:
            return pool
        return pool & (log_probs.exp() >= self.min_probability)

    def _budgets(self, lengths: Tensor) -> Tensor:
        return (self.z * lengths - 1e-4).ceil()  # the margin keeps 0.1 * 30 from rounding up to 4


class DualChannelPruning(Pruning):
    """The paper's: one pool by target probability and one by opinion probability."""

    def forward(self, log_probs: Tensor, fits: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        targets, opinions = log_probs[..., TARGET], log_probs[..., OPINION]
        return self.best(targets, fits, lengths), self.best(opinions, fits, lengths)


class SingleChannelPruning(Pruning):
    """The paper's comparison: one valid/invalid score, and one pool for both roles."""

    def forward(self, log_probs: Tensor, fits: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        pool = self.best(_valid(log_probs), fits, lengths)
        return pool, pool

    def mention_loss(self, log_probs: Tensor, gold: Tensor) -> Tensor:
        invalid = gold[..., INVALID]
        return -(invalid * log_probs[..., INVALID] + (1 - invalid) * _valid(log_probs))


def _valid(log_probs: Tensor) -> Tensor:
    return log_probs[..., TARGET:].logsumexp(-1)
