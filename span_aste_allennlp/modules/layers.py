"""Small pieces that the mention and triplet modules share."""

import torch
from torch import Tensor, nn

BUCKETS = 10
_DOUBLINGS = 8  # two runs of 128 words cover any range in a segment


def bucket(values: Tensor) -> Tensor:
    """The index of 0, 1, 2, 3, 4, 5-7, 8-15, 16-31, 32-63 or 64+.

    These are the buckets of AllenNLP's `bucket_values`. Adding a half keeps a power of two in its
    bucket when an exported graph rounds the logarithm down.
    """
    return torch.minimum(values, (values + 0.5).log2().long() + 3).clamp(max=BUCKETS - 1)


def pick(words: Tensor, rows: Tensor, positions: Tensor) -> Tensor:
    """`words[rows, positions]`, with a much faster backward pass."""
    return words.flatten(0, 1).index_select(0, rows * words.size(1) + positions)


def range_max(words: Tensor, rows: Tensor, first: Tensor, last: Tensor) -> Tensor:
    """The maximum over each range of words, from two overlapping runs of 2**level words."""
    runs = [words]  # each (batch, words, dim)
    positions = torch.arange(words.size(1), device=words.device)
    for level in range(_DOUBLINGS - 1):
        later = (positions + 2**level).clamp(max=words.size(1) - 1)
        runs.append(torch.maximum(runs[-1], runs[-1].index_select(1, later)))
    lengths = 2 ** torch.arange(_DOUBLINGS, device=words.device)
    levels = ((last - first + 1).unsqueeze(-1) >= lengths[1:]).sum(-1)
    table, rows = torch.cat(runs), levels * words.size(0) + rows
    return torch.maximum(pick(table, rows, first), pick(table, rows, last + 1 - lengths[levels]))


def range_mean(words: Tensor, rows: Tensor, first: Tensor, last: Tensor) -> Tensor:
    sums = nn.functional.pad(words.cumsum(1), (0, 0, 1, 0))
    return (pick(sums, rows, last + 1) - pick(sums, rows, first)) / (last - first + 1)[:, None]


def linear(input_dim: int, output_dim: int, bias: bool = True) -> nn.Linear:
    layer = nn.Linear(input_dim, output_dim, bias)
    nn.init.xavier_normal_(layer.weight)
    return layer


class Classifier(nn.Module):
    """Two hidden layers. Callers apply `first` themselves, to each part of its input apart."""

    def __init__(self, input_dim: int, hidden_dim: int, classes: int, dropout: float) -> None:
        super().__init__()
        self.first = linear(input_dim, hidden_dim)
        self.second = linear(hidden_dim, hidden_dim)
        self.output = linear(hidden_dim, classes)
        self.dropout = nn.Dropout(dropout)

    def forward(self, first_layer: Tensor) -> Tensor:
        hidden = self.dropout(self.second(self.dropout(first_layer.relu())).relu())
        return self.output(hidden)
