"""Span-ASTE from word pieces to probabilities, and its loss."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from span_aste_allennlp.modules.encoders import WordEncoder
from span_aste_allennlp.modules.layers import Classifier
from span_aste_allennlp.modules.pairs import Pool
from span_aste_allennlp.modules.pruning import Pruning
from span_aste_allennlp.modules.spans import Spans, candidate_spans
from span_aste_allennlp.triplets.decoding import INVALID


class Scores(NamedTuple):
    spans: Tensor  # (batch * spans, 3)
    fits: Tensor  # (batch, spans)
    mention_log_probs: Tensor  # (batch, spans, 3)
    pooled: Tensor  # (batch, spans): in either pool
    targets: Tensor  # (targets, 3)
    opinions: Tensor  # (opinions, 3)
    pairs: Tensor  # (pairs, 2)
    pair_log_probs: Tensor  # (pairs, 1 + sentiments)

    def outputs(self) -> dict[str, Tensor]:
        """What decoding needs. Spans that are surely invalid and in no pool are left out."""
        probs = self.mention_log_probs.exp()
        shown = (((probs[..., INVALID] < 0.5) & self.fits) | self.pooled).flatten().nonzero()[:, 0]
        return {
            "mentions": self.spans.index_select(0, shown),
            "mention_probs": probs.flatten(0, 1).index_select(0, shown),
            "targets": self.targets,
            "opinions": self.opinions,
            "pairs": self.pairs,
            "pair_probs": self.pair_log_probs.exp(),
        }


class Gold(NamedTuple):
    """A weight is a label's probability: 1, unless the label is a teacher's."""

    mentions: Tensor  # (labels, 4): row, first, last, class
    mention_weights: Tensor
    triplets: Tensor  # (labels, 6): row, the target's first and last, the opinion's, class
    triplet_weights: Tensor


class TripletNetwork(nn.Module):
    def __init__(
        self,
        encoder: WordEncoder,
        spans: Spans,
        mention: Classifier,
        pruner: Pruning,
        pair_scorer: nn.Module,
        max_span_width: int,
        implicit_targets: bool,
    ) -> None:
        super().__init__()
        self.encoder, self.spans, self.mention = encoder, spans, mention
        self.pruner, self.pair_scorer, self.max_span_width = pruner, pair_scorer, max_span_width
        self.implicit_target = (
            nn.Parameter(torch.randn(1, spans.output_dim) / 2) if implicit_targets else None
        )

    def forward(
        self,
        piece_ids: Tensor,
        piece_mask: Tensor,
        piece_words: Tensor,
        word_mask: Tensor,
        wanted: Tensor | None = None,
    ) -> Scores:
        """`wanted`, (batch, words, width), marks spans that join the target pool regardless."""
        words = self.encoder(piece_ids, piece_mask, piece_words, word_mask)
        spans, fits = candidate_spans(word_mask, self.max_span_width)
        logits = self.mention(self.spans.project(words, spans, self.mention.first))
        log_probs = logits.log_softmax(-1).view(fits.size(0), fits.size(1), 3)

        is_target, is_opinion = self.pruner(log_probs.detach(), fits, word_mask.sum(1))
        if wanted is not None:
            is_target = is_target | wanted.flatten(1)
        targets, opinions = (
            self._pool(words, spans, is_target),
            self._pool(words, spans, is_opinion),
        )
        if self.implicit_target is not None:
            targets = _with_implicit(targets, self.implicit_target, words.size(0))

        pairs = (targets.spans[:, 0, None] == opinions.spans[None, :, 0]).nonzero()
        pair_log_probs = self.pair_scorer(words, targets, opinions, pairs).log_softmax(-1)
        pooled = is_target | is_opinion
        return Scores(
            spans, fits, log_probs, pooled, targets.spans, opinions.spans, pairs, pair_log_probs
        )

    def loss(self, scores: Scores, gold: Gold) -> Tensor:
        """The negative log-likelihood, summed over all spans and over the kept pairs."""
        mentions = _distribution(scores.spans, gold.mentions, gold.mention_weights, 3)
        span_losses = self.pruner.mention_loss(scores.mention_log_probs.flatten(0, 1), mentions)
        targets, opinions = scores.targets[scores.pairs[:, 0]], scores.opinions[scores.pairs[:, 1]]
        pairs = torch.cat([targets, opinions[:, 1:]], dim=1)
        classes = scores.pair_log_probs.size(1)
        sentiments = _distribution(pairs, gold.triplets, gold.triplet_weights, classes)
        return span_losses[scores.fits.flatten()].sum() - (sentiments * scores.pair_log_probs).sum()

    def _pool(self, words: Tensor, spans: Tensor, mask: Tensor) -> Pool:
        kept = spans.index_select(0, mask.flatten().nonzero()[:, 0])
        return Pool(kept, self.spans(words, kept))


def _with_implicit(targets: Pool, vector: Tensor, batch_size: int) -> Pool:
    rows = torch.arange(batch_size, device=vector.device)
    nowhere = torch.full_like(rows, -1)
    return Pool(
        torch.cat([targets.spans, torch.stack([rows, nowhere, nowhere], dim=1)]),
        torch.cat([targets.vectors, vector.expand(batch_size, -1)]),
    )


def _distribution(items: Tensor, labels: Tensor, weights: Tensor, classes: int) -> Tensor:
    """Each item's gold distribution, (items, classes). What no label claims is invalid."""
    # One number a row, so that matching costs items * labels. A word index is below 511.
    places = 512 ** torch.arange(items.size(1) - 1, -1, -1, device=items.device)
    item_keys, label_keys = ((rows * places).sum(1) for rows in (items, labels[:, :-1]))
    item, label = (item_keys[:, None] == label_keys[None, :]).nonzero().unbind(1)
    gold = weights.new_zeros(len(items), classes)
    gold.index_put_((item, labels[label, -1]), weights[label], accumulate=True)
    gold[:, INVALID] = (1 - gold.sum(1)).clamp(min=0)
    return gold / gold.sum(1, keepdim=True)
