"""The negative log-likelihood of a batch's gold labels."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from span_aste_allennlp.modules.categories import CategoryLists
from span_aste_allennlp.modules.triplet_network import Scores, TripletNetwork
from span_aste_allennlp.triplets.decoding import INVALID, OPINION


class Gold(NamedTuple):
    """A weight is a label's probability: 1, unless the label is a teacher's."""

    mentions: Tensor  # (labels, 4): row, first, last, class
    mention_weights: Tensor
    triplets: Tensor  # (labels, 6): row, the target's first and last, the opinion's, class
    triplet_weights: Tensor
    # (batch, 2): whether anyone marked a sentence's targets, and its opinions. None if all did.
    labelled: Tensor | None = None
    categories: Tensor | None = None  # (labels, 6): as `triplets`, with a category for the class
    category_lists: CategoryLists | None = None


def triplet_loss(network: TripletNetwork, scores: Scores, gold: Gold) -> Tensor:
    """Summed over all spans and over the kept pairs, as in the paper, and over any other heads."""
    loss = _mention_loss(network, scores, gold) + _pair_loss(scores, gold)
    if scores.sentence_logits is not None:
        rows = torch.arange(len(scores.fits), device=loss.device)[:, None]
        labels = torch.stack([gold.triplets[:, 0], gold.triplets[:, -1]], dim=1)
        sums = _sums(rows, labels, gold.triplet_weights, scores.pair_log_probs.size(1))
        loss = loss + nn.functional.binary_cross_entropy_with_logits(
            scores.sentence_logits, sums[:, 1:].clamp(max=1), reduction="sum"
        )
    if network.categoriser is not None and gold.categories is not None:
        pairs, categories = gold.categories[:, :-1], gold.categories[:, -1]
        loss = loss + network.categoriser.loss(
            scores.words, scores.word_mask, pairs, categories, gold.category_lists
        )
    return loss


def _mention_loss(network: TripletNetwork, scores: Scores, gold: Gold) -> Tensor:
    log_probs = scores.mention_log_probs  # (batch, spans, 3)
    wanted = _distribution(scores.spans, gold.mentions, gold.mention_weights, 3).view_as(log_probs)
    counted = scores.fits
    if gold.labelled is not None:
        # Where nobody marked opinions, a span that is no target may be one.
        either = log_probs[..., INVALID].logaddexp(log_probs[..., OPINION])
        invalid = torch.where(gold.labelled[:, 1:], log_probs[..., INVALID], either)
        log_probs = torch.cat([invalid[..., None], log_probs[..., 1:]], dim=-1)
        counted = counted & gold.labelled[:, :1]
    return (network.pruner.mention_loss(log_probs, wanted) * counted).sum()


def _pair_loss(scores: Scores, gold: Gold) -> Tensor:
    log_probs, pairs = scores.pair_log_probs, scores.pair_spans()
    wanted = _distribution(pairs, gold.triplets, gold.triplet_weights, log_probs.size(1))
    losses = -(wanted * log_probs).sum(1)
    if gold.labelled is None:
        return losses.sum()
    # A target whose opinion nobody marked has its sentiment with some opinion, named or not.
    has_targets, has_opinions = gold.labelled.index_select(0, pairs[:, 0]).unbind(1)
    is_open = _matches(pairs[:, :3], gold.triplets[:, :3]) & (has_targets & ~has_opinions)[:, None]
    chances = log_probs.index_select(1, gold.triplets[:, -1]).masked_fill(~is_open, -1e4)
    best = nn.functional.pad(chances, (0, 0, 0, 1), value=-1e4).amax(0)  # (labels,)
    known = has_targets & ~is_open.any(1)
    return (losses * known).sum() - (best * is_open.any(0) * gold.triplet_weights).sum()


def _distribution(items: Tensor, labels: Tensor, weights: Tensor, classes: int) -> Tensor:
    """Each item's gold distribution, (items, classes). What no label claims is invalid."""
    claimed = _sums(items, labels, weights, classes)[:, 1:]
    gold = torch.cat([(1 - claimed.sum(1, keepdim=True)).clamp(min=0), claimed], dim=1)
    return gold / gold.sum(1, keepdim=True)


def _sums(items: Tensor, labels: Tensor, weights: Tensor, classes: int) -> Tensor:
    """The weight that the labels give each item for each class: (items, classes)."""
    by_class = (labels[:, -1:] == torch.arange(classes, device=labels.device)) * weights[:, None]
    return _matches(items, labels[:, :-1]).to(weights.dtype) @ by_class


def _matches(first: Tensor, second: Tensor) -> Tensor:
    # One number a row, so that matching costs rows * rows. A word index is below 511.
    places = 512 ** torch.arange(first.size(1) - 1, -1, -1, device=first.device)
    return (first * places).sum(1)[:, None] == (second * places).sum(1)[None, :]
