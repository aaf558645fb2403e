"""What is read off a sentence as a whole: its sentiments, and its implicit opinion."""

import torch
from torch import Tensor, nn

from span_aste_allennlp.modules.layers import linear

_HIDDEN_DIM = 256


class SentenceModule(nn.Module):
    def __init__(self, word_dim: int, span_dim: int, sentiments: int, dropout: float) -> None:
        super().__init__()
        self.hidden = linear(2 * word_dim, _HIDDEN_DIM)
        self.opinion = linear(_HIDDEN_DIM, span_dim)
        self.sentiments = linear(_HIDDEN_DIM, sentiments)
        self.dropout = nn.Dropout(dropout)

    def forward(self, words: Tensor, word_mask: Tensor) -> tuple[Tensor, Tensor]:
        """The implicit opinion's vector, (batch, span_dim), and (batch, sentiments) logits.

        A logit says whether the sentence has any triplet of that sentiment.
        """
        mask = word_mask.unsqueeze(-1)
        mean = (words * mask).sum(1) / mask.sum(1)
        peak = words.masked_fill(~mask, -1e4).amax(1)
        hidden = self.dropout(self.hidden(torch.cat([mean, peak], dim=-1)).relu())
        return self.opinion(hidden), self.sentiments(hidden)


class Conventions(nn.Module):
    """Scales and shifts the words by the labelling convention that is asked for.

    Data sets disagree on a span's ends and on what deserves a label. With this input one model
    learns from all of them, and they do not cancel each other.
    """

    def __init__(self, count: int, word_dim: int) -> None:
        super().__init__()
        self.scale = nn.Parameter(torch.zeros(count, word_dim))
        self.shift = nn.Parameter(torch.zeros(count, word_dim))

    def forward(self, words: Tensor, conventions: Tensor) -> Tensor:
        scale, shift = (table.index_select(0, conventions) for table in (self.scale, self.shift))
        return words * (1 + scale[:, None]) + shift[:, None]
