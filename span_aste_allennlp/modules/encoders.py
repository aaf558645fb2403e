"""Word pieces to one vector a word."""

from typing import Any

import torch
from torch import Tensor, nn


class WordEncoder(nn.Module):
    output_dim: int
    uses_bfloat16 = False

    def forward(
        self, piece_ids: Tensor, piece_mask: Tensor, piece_words: Tensor, word_mask: Tensor
    ) -> Tensor:
        """A word is the mean of its pieces: (batch, words, output_dim)."""
        # Only the encoder runs in bfloat16. The other nets see new shapes with every batch, and a
        # CPU spends more on compiling a kernel for each than it gains.
        with torch.autocast(piece_ids.device.type, torch.bfloat16, self.uses_bfloat16):
            pieces = self.encode(piece_ids, piece_mask).float()
        positions = torch.arange(word_mask.size(1), device=word_mask.device)
        # (batch, words, pieces)
        members = (positions[None, :, None] == piece_words[:, None, :]).to(pieces.dtype)
        return (members / members.sum(-1, keepdim=True).clamp(min=1)) @ pieces

    def encode(self, piece_ids: Tensor, piece_mask: Tensor) -> Tensor:
        """(batch, pieces, output_dim)"""
        raise NotImplementedError


class TransformerWords(WordEncoder):
    def __init__(self, transformer: Any) -> None:
        super().__init__()
        self.transformer = transformer
        self.output_dim = transformer.config.hidden_size

    def encode(self, piece_ids: Tensor, piece_mask: Tensor) -> Tensor:
        return self.transformer(input_ids=piece_ids, attention_mask=piece_mask).last_hidden_state


class BiLstmWords(WordEncoder):
    """The first `trainable` vectors are learned. The rest serve words that training never saw."""

    fixed_vectors: Tensor

    def __init__(self, vectors: Tensor, trainable: int, hidden_dim: int, dropout: float) -> None:
        super().__init__()
        self.vectors = nn.Parameter(vectors[:trainable].clone())
        self.register_buffer("fixed_vectors", vectors.clone())
        self.lstm = nn.LSTM(vectors.size(1), hidden_dim, batch_first=True, bidirectional=True)
        self.dropout = nn.Dropout(dropout)
        self.output_dim = 2 * hidden_dim

    def encode(self, piece_ids: Tensor, piece_mask: Tensor) -> Tensor:
        is_learned = piece_ids < len(self.vectors)
        learned = nn.functional.embedding(piece_ids * is_learned, self.vectors)
        vectors = torch.where(is_learned.unsqueeze(-1), learned, self.fixed_vectors[piece_ids])
        # Packing keeps the padding out of the backward direction.
        packed = nn.utils.rnn.pack_padded_sequence(
            self.dropout(vectors), piece_mask.sum(1).cpu(), batch_first=True, enforce_sorted=False
        )
        with torch.autocast(vectors.device.type, enabled=False):
            states = self.lstm(packed)[0]
        return self.dropout(nn.utils.rnn.pad_packed_sequence(states, batch_first=True)[0])
