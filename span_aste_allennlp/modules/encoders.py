"""Word pieces to one vector a word."""

from abc import ABC, abstractmethod
from typing import Any

import torch
from torch import Tensor, nn

from span_aste_allennlp.errors import InputError

# These take a ready mask. Given a plain one, they wait for the GPU to tell if it hides anything.
_TAKE_READY_MASK = ("bert", "distilbert", "roberta", "xlm-roberta")


class WordEncoder(nn.Module, ABC):
    """A subclass sets `output_dim`, the length of its vectors, and implements `encode`."""

    output_dim: int
    precision = torch.float32

    @abstractmethod
    def encode(self, piece_ids: Tensor, piece_mask: Tensor) -> Tensor:
        """A vector for each piece, which must not depend on the padding after its row.

        piece_ids: (batch, pieces), with the special pieces at each end of a row
        piece_mask: (batch, pieces), false for padding
        returns: (batch, pieces, output_dim)
        """

    def forward(
        self, piece_ids: Tensor, piece_mask: Tensor, piece_words: Tensor, word_mask: Tensor
    ) -> Tensor:
        """A vector for each word, which is the mean of its pieces.

        piece_words: (batch, pieces), each piece's word, or -1 for special pieces and padding
        word_mask: (batch, words), false for padding
        returns: (batch, words, output_dim), in float32
        """
        # Only the encoder runs in 16 bits. The other nets see new shapes with every batch, and a
        # CPU spends more on compiling a kernel for each than it gains.
        with torch.autocast(piece_ids.device.type, self.precision, self.precision != torch.float32):
            pieces = self.encode(piece_ids, piece_mask).float()
        return word_means(pieces, piece_words, word_mask)

    def embed(self, piece_ids: Tensor) -> Tensor:
        """Each piece's vector out of context, (batch, pieces, output_dim).

        Only the category head `matcher` asks for these.
        """
        raise InputError("the category head `matcher` needs an encoder with an `embed` method")


def word_means(pieces: Tensor, piece_words: Tensor, word_mask: Tensor) -> Tensor:
    positions = torch.arange(word_mask.size(1), device=word_mask.device)
    # (batch, words, pieces)
    members = (positions[None, :, None] == piece_words[:, None, :]).to(pieces.dtype)
    return (members / members.sum(-1, keepdim=True).clamp(min=1)) @ pieces


class TransformerWords(WordEncoder):
    def __init__(self, transformer: Any) -> None:
        super().__init__()
        self.transformer = transformer
        self.output_dim = transformer.config.hidden_size

    def encode(self, piece_ids: Tensor, piece_mask: Tensor) -> Tensor:
        config = self.transformer.config
        is_ready = config.model_type in _TAKE_READY_MASK and config._attn_implementation == "sdpa"
        if is_ready and not piece_mask.is_cpu:
            piece_mask = piece_mask[:, None, None, :]
        return self.transformer(input_ids=piece_ids, attention_mask=piece_mask).last_hidden_state

    def embed(self, piece_ids: Tensor) -> Tensor:
        return self.transformer.get_input_embeddings()(piece_ids).float()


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
