"""One softmax over a comment's spans and an OUTSIDE outcome."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from span_aste_allennlp.modules.encoders import WordEncoder
from span_aste_allennlp.modules.layers import Classifier, linear
from span_aste_allennlp.modules.spans import Spans, candidate_spans

_NEGLIGIBLE = 1e-3


class OutcomeScores(NamedTuple):
    spans: Tensor  # (batch * spans, 3)
    log_probs: Tensor  # (batch, 1 + spans); OUTSIDE is first

    def outputs(self) -> dict[str, Tensor]:
        probs = self.log_probs.exp()
        span_probs = probs[:, 1:].flatten()
        likely = (span_probs > _NEGLIGIBLE).nonzero()[:, 0]
        return {
            "spans": self.spans.index_select(0, likely),
            "span_probs": span_probs.index_select(0, likely),
            "outside_probs": probs[:, 0],
        }


class SarcasmNetwork(nn.Module):
    def __init__(
        self, encoder: WordEncoder, spans: Spans, mention: Classifier, max_span_width: int
    ) -> None:
        super().__init__()
        self.encoder, self.spans, self.mention = encoder, spans, mention
        self.outside = linear(encoder.output_dim, 1)
        self.max_span_width = max_span_width

    def forward(
        self,
        piece_ids: Tensor,
        piece_mask: Tensor,
        piece_words: Tensor,
        word_mask: Tensor,
        **_: object,
    ) -> OutcomeScores:
        words = self.encoder(piece_ids, piece_mask, piece_words, word_mask)
        spans, fits = candidate_spans(word_mask, self.max_span_width)
        scores = self.mention(self.spans.project(words, spans, self.mention.first)).view_as(fits)
        # Without this shift, hundreds of spans would start out drowning the one OUTSIDE.
        scores = (scores - fits.sum(1, keepdim=True).log()).masked_fill(~fits, -1e4)
        comment = words.sum(1) / word_mask.sum(1, keepdim=True)  # padding words are zeros
        return OutcomeScores(spans, torch.cat([self.outside(comment), scores], 1).log_softmax(1))

    def loss(self, scores: OutcomeScores, labels: Tensor, weights: Tensor) -> Tensor:
        """`labels` holds (row, first word, last word, _). OUTSIDE's words are -1."""
        rows, first, last, _ = labels.unbind(1)
        fits = last - first < self.max_span_width
        outcomes = torch.where(first < 0, 0, 1 + first * self.max_span_width + last - first)
        log_probs = scores.log_probs[rows, outcomes * fits]
        return -(weights * fits * log_probs).sum()
