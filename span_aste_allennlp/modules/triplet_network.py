"""Span-ASTE from word pieces to probabilities."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from span_aste_allennlp.modules.categories import Categoriser, CategoryMatcher, plain_outputs
from span_aste_allennlp.modules.encoders import WordEncoder, word_means
from span_aste_allennlp.modules.layers import Classifier
from span_aste_allennlp.modules.pairs import Pool
from span_aste_allennlp.modules.pruning import Pruning
from span_aste_allennlp.modules.sentences import Conventions, SentenceModule
from span_aste_allennlp.modules.spans import Spans, candidate_spans
from span_aste_allennlp.triplets.decoding import INVALID


class Scores(NamedTuple):
    """A span is (row, first word, last word). An implicit span's words are -1."""

    words: Tensor  # (batch, words, word_dim)
    word_mask: Tensor  # (batch, words)
    spans: Tensor  # (batch * spans, 3)
    fits: Tensor  # (batch, spans)
    mention_log_probs: Tensor  # (batch, spans, 3)
    pooled: Tensor  # (batch, spans): in either pool
    targets: Tensor  # (targets, 3)
    opinions: Tensor  # (opinions, 3)
    pairs: Tensor  # (pairs, 2): indices of a target and an opinion
    pair_log_probs: Tensor  # (pairs, 1 + sentiments)
    sentence_logits: Tensor | None  # (batch, sentiments)
    categoriser: Categoriser | None
    plain_words: Tensor | None  # as `words`, out of context

    def pair_spans(self) -> Tensor:
        """(pairs, 5): the row, then the target's and the opinion's first and last words."""
        targets = self.targets.index_select(0, self.pairs[:, 0])
        return torch.cat([targets, self.opinions.index_select(0, self.pairs[:, 1])[:, 1:]], dim=1)

    def outputs(self) -> dict[str, Tensor]:
        """What decoding needs. Spans that are surely invalid and in no pool are left out."""
        probs = self.mention_log_probs.exp()
        shown = (((probs[..., INVALID] < 0.5) & self.fits) | self.pooled).flatten().nonzero()[:, 0]
        outputs = {
            "mentions": self.spans.index_select(0, shown),
            "mention_probs": probs.flatten(0, 1).index_select(0, shown),
            "targets": self.targets,
            "opinions": self.opinions,
            "pairs": self.pairs,
            "pair_probs": self.pair_log_probs.exp(),
        }
        if self.sentence_logits is not None:
            outputs["sentence_probs"] = self.sentence_logits.sigmoid()
        if self.categoriser is not None:
            outputs |= self.categoriser(self.words, self.word_mask, self.pair_spans())
        if self.plain_words is not None:
            outputs |= plain_outputs(self.plain_words, self.word_mask, self.pair_spans())
        return outputs


class TripletNetwork(nn.Module):
    """The paper's network, until it is given implicit targets or one of its optional modules."""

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
        self.sentence: SentenceModule | None = None
        self.conventions: Conventions | None = None
        self.categoriser: Categoriser | None = None

    def forward(
        self,
        piece_ids: Tensor,
        piece_mask: Tensor,
        piece_words: Tensor,
        word_mask: Tensor,
        wanted: Tensor | None = None,
        conventions: Tensor | None = None,
        lengths: Sequence[int] | None = None,
    ) -> Scores:
        """`wanted`, (batch, words, width), marks spans that join the target pool regardless.

        `conventions` is (batch,). With the sentences' `lengths` in words, training knows every
        tensor's size in advance, and never waits for a GPU to count.
        """
        encoded = words = self.encoder(piece_ids, piece_mask, piece_words, word_mask)
        if self.conventions is not None:
            words = self.conventions(encoded, conventions)
        spans, fits = candidate_spans(word_mask, self.max_span_width)
        logits = self.mention(self.spans.project(words, spans, self.mention.first))
        log_probs = logits.log_softmax(-1).view(fits.size(0), fits.size(1), 3)

        is_target, is_opinion = self.pruner(log_probs.detach(), fits, word_mask.sum(1))
        if wanted is not None:
            is_target = is_target | wanted.flatten(1)
        pool_size, pair_count = self._sizes(lengths if wanted is None else None)
        targets = self._pool(words, spans, is_target, pool_size)
        opinions = self._pool(words, spans, is_opinion, pool_size)
        if self.implicit_target is not None:
            targets = _with_implicit(targets, self.implicit_target.expand(words.size(0), -1))
        sentence_logits = None
        if self.sentence is not None:
            implicit_opinions, sentence_logits = self.sentence(words, word_mask)
            opinions = _with_implicit(opinions, implicit_opinions)

        pairs = _true_places(targets.spans[:, 0, None] == opinions.spans[None, :, 0], pair_count)
        plain_words = None
        if isinstance(self.categoriser, CategoryMatcher) and not self.training:
            plain_words = word_means(self.encoder.embed(piece_ids), piece_words, word_mask)
        return Scores(
            encoded,
            word_mask,
            spans,
            fits,
            log_probs,
            is_target | is_opinion,
            targets.spans,
            opinions.spans,
            pairs,
            self.pair_scorer(words, targets, opinions, pairs).log_softmax(-1),
            sentence_logits,
            self.categoriser,
            plain_words,
        )

    def _pool(self, words: Tensor, spans: Tensor, mask: Tensor, size: int | None) -> Pool:
        kept = spans.index_select(0, _true_places(mask.flatten(), size)[:, 0])
        return Pool(kept, self.spans(words, kept))

    def _sizes(self, lengths: Sequence[int] | None) -> tuple[int | None, int | None]:
        """The named spans in each pool, and the pairs, if they can be known beforehand."""
        sizes = lengths and self.pruner.pool_sizes(lengths, self.max_span_width)
        if not sizes:
            return None, None
        targets, opinions = self.implicit_target is not None, self.sentence is not None
        return sum(sizes), sum((size + targets) * (size + opinions) for size in sizes)


def _true_places(mask: Tensor, count: int | None) -> Tensor:
    return mask.nonzero() if count is None else mask.nonzero_static(size=count)


def _with_implicit(pool: Pool, vectors: Tensor) -> Pool:
    rows = torch.arange(vectors.size(0), device=vectors.device)
    nowhere = torch.full_like(rows, -1)
    return Pool(
        torch.cat([pool.spans, torch.stack([rows, nowhere, nowhere], dim=1)]),
        torch.cat([pool.vectors, vectors]),
    )
