"""Category heads: what a triplet is about."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import torch
from torch import Tensor, nn

from span_aste_allennlp.modules.layers import Classifier, range_mean

_SHARPNESS = 16.0  # turns a cosine into a logit
_HIDDEN_SHARE = 0.1  # of a list's categories, in training; their triplets teach `other`


class CategoryLists(NamedTuple):
    """The categories that the sentences of a batch choose from, each read as a short text."""

    words: Tensor  # (categories, words, word_dim)
    word_mask: Tensor  # (categories, words)
    offered: Tensor  # (batch, categories): those in each sentence's own list


class Categoriser(nn.Module, ABC):
    """`pairs` is (pairs, 5): the row, then the target's and the opinion's first and last words."""

    @abstractmethod
    def forward(self, words: Tensor, word_mask: Tensor, pairs: Tensor) -> dict[str, Tensor]:
        """Outputs for `TripletTask`, which says what it reads."""

    @abstractmethod
    def loss(
        self,
        words: Tensor,
        word_mask: Tensor,
        pairs: Tensor,
        gold: Tensor,
        lists: CategoryLists | None,
    ) -> Tensor:
        """Summed over the pairs. `gold`, (pairs,), indexes the categories; -1 is `other`."""


class CategoryClassifier(Categoriser):
    """Chooses among the categories of the training data."""

    def __init__(
        self, word_dim: int, categories: int, hidden_dim: int = 256, dropout: float = 0.2
    ) -> None:
        super().__init__()
        self.classifier = Classifier(3 * word_dim, hidden_dim, categories, dropout)

    def forward(self, words: Tensor, word_mask: Tensor, pairs: Tensor) -> dict[str, Tensor]:
        parts = _parts(words, word_mask, pairs).flatten(1)
        return {"category_logits": self.classifier(self.classifier.first(parts))}

    def loss(
        self,
        words: Tensor,
        word_mask: Tensor,
        pairs: Tensor,
        gold: Tensor,
        lists: CategoryLists | None,
    ) -> Tensor:
        logits = self(words, word_mask, pairs)["category_logits"]
        return nn.functional.cross_entropy(logits, gold, reduction="sum", ignore_index=-1)


class CategoryMatcher(Categoriser):
    """Compares a triplet with the words of each category's line, so that any list will do.

    The same encoder reads the lines, once for a whole run. A category's weight is the mean of
    exp(topic · word) over its words, and the weight of `other` is 1.
    """

    def __init__(self, word_dim: int) -> None:
        super().__init__()
        self.gates = nn.Parameter(torch.tensor([[1.0], [0.5], [0.5]]).repeat(1, word_dim))
        self.topic = nn.Linear(word_dim, word_dim)
        nn.init.eye_(self.topic.weight)  # related words start out near each other
        self.bar = nn.Parameter(torch.tensor([0.3]))

    def forward(self, words: Tensor, word_mask: Tensor, pairs: Tensor) -> dict[str, Tensor]:
        topics = self.topic((_parts(words, word_mask, pairs) * self.gates).sum(1))
        return {
            "pair_topics": _SHARPNESS * nn.functional.normalize(topics, dim=-1),
            "other_score": _SHARPNESS * self.bar,
            "word_vectors": words,
        }

    def loss(
        self,
        words: Tensor,
        word_mask: Tensor,
        pairs: Tensor,
        gold: Tensor,
        lists: CategoryLists | None,
    ) -> Tensor:
        outputs = self(words, word_mask, pairs)
        if lists is None:
            return 0 * (outputs["pair_topics"].sum() + self.bar.sum())
        vectors = nn.functional.normalize(lists.words, dim=-1)
        scores = torch.einsum("pd,cwd->pcw", outputs["pair_topics"], vectors)
        logits = scores.masked_fill(~lists.word_mask, -1e4).logsumexp(-1)
        logits = logits - lists.word_mask.sum(1).log() - outputs["other_score"]
        offered = lists.offered.index_select(0, pairs[:, 0])
        has_list = offered.any(1)
        if self.training:
            offered = offered & (torch.rand_like(logits) > _HIDDEN_SHARE)
        is_offered = offered.gather(1, gold.clamp(min=0)[:, None])[:, 0]
        logits = nn.functional.pad(logits.masked_fill(~offered, -1e4), (1, 0))
        losses = nn.functional.cross_entropy(logits, (gold + 1) * is_offered, reduction="none")
        return (losses * has_list).sum()


def plain_outputs(words: Tensor, word_mask: Tensor, pairs: Tensor) -> dict[str, Tensor]:
    """A second, untrained match for `CategoryMatcher`, between words out of context.

    Training fits the encoder to the lists that it sees. This keeps a new list's words in play.
    """
    topics = nn.functional.normalize(_parts(words, word_mask, pairs).sum(1), dim=-1)
    return {"plain_topics": _SHARPNESS * topics, "plain_vectors": words}


def _parts(words: Tensor, word_mask: Tensor, pairs: Tensor) -> Tensor:
    """The means of the target's, the opinion's and the sentence's words: (pairs, 3, word_dim)."""
    rows = pairs[:, 0]
    ends = word_mask.sum(1).index_select(0, rows) - 1
    first = torch.stack([pairs[:, 1], pairs[:, 3], torch.zeros_like(rows)], dim=1).flatten()
    last = torch.stack([pairs[:, 2], pairs[:, 4], ends], dim=1).flatten()
    rows = torch.stack([rows, rows, rows], dim=1).flatten()
    means = range_mean(words, rows, first.clamp(min=0), last.clamp(min=0)) * (first >= 0)[:, None]
    return means.view(-1, 3, words.size(-1))
