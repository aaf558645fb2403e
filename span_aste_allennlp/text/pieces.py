"""Words to the padded arrays of word pieces that an encoder takes."""

import json
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from span_aste_allennlp.errors import InputError

Arrays = dict[str, NDArray[Any]]
Pieces = list[tuple[int, ...]]
"""The piece ids of each word of a segment."""

_LONGEST_WORD = 64  # characters; the start of a longer word stands for it


class PieceSplitter:
    def __init__(self, tokenizer: Tokenizer, unknown_id: int, max_pieces: int) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True  # a typed "[SEP]" is text
        self.tokenizer, self.unknown_id, self.max_pieces = tokenizer, unknown_id, max_pieces
        probe = tokenizer.encode("a")
        inner = [i for i, special in enumerate(probe.special_tokens_mask) if not special]
        self._prefix, self._suffix = probe.ids[: inner[0]], probe.ids[inner[-1] + 1 :]
        added = tokenizer.get_added_tokens_decoder()
        special = {index for index, token in added.items() if token.special} - {unknown_id}
        self._special = special.union(self._prefix, self._suffix)
        self.room = max_pieces - len(self._prefix) - len(self._suffix)
        """How many pieces the words of one segment may have."""
        self._word_pieces = lru_cache(maxsize=100_000)(self._encode)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.tokenizer, self.unknown_id, self.max_pieces)

    @classmethod
    def load(cls, folder: Path) -> PieceSplitter:
        settings = json.loads((folder / "pieces.json").read_bytes())
        return cls(Tokenizer.from_file(str(folder / "tokenizer.json")), **settings)

    def save(self, folder: Path) -> None:
        # The tokenizer's own `save` would raise a bare Exception on a full disk.
        (folder / "tokenizer.json").write_bytes(self.tokenizer.to_str().encode())
        settings = {"unknown_id": self.unknown_id, "max_pieces": self.max_pieces}
        (folder / "pieces.json").write_text(json.dumps(settings), encoding="utf-8")

    def check_room(self, words: int) -> None:
        if words > self.room:
            raise InputError(
                f"the encoder takes {self.room} word pieces at once; "
                "set dataset_reader.max_words to that or less"
            )

    def split(self, words: Sequence[str]) -> Pieces:
        """Every word gets a piece. If there are too many, the longest words lose their last."""
        pieces = list(map(self._word_pieces, words))
        self.check_room(len(words))
        while sum(map(len, pieces)) > self.room:
            longest = max(map(len, pieces))
            pieces = [word[: longest - 1] for word in pieces]
        return pieces

    def batch(self, segments: Sequence[Pieces]) -> Arrays:
        """`piece_words` gives each piece's word, and -1 for special pieces and padding."""
        rows = [[*self._prefix, *chain.from_iterable(words), *self._suffix] for words in segments]
        piece_mask, word_mask = _mask(rows), _mask(segments)
        piece_ids = np.zeros(piece_mask.shape, np.int64)
        piece_ids[piece_mask] = list(chain.from_iterable(rows))
        inner = np.zeros_like(piece_mask)
        before, after = len(self._prefix), len(self._suffix)
        inner[:, before : inner.shape[1] - after] = piece_mask[:, before + after :]
        piece_words = np.full(piece_mask.shape, -1, np.int64)
        sizes = list(map(len, chain.from_iterable(segments)))
        piece_words[inner] = np.repeat(word_mask.nonzero()[1], sizes)
        return {
            "piece_ids": piece_ids,
            "piece_mask": piece_mask,
            "piece_words": piece_words,
            "word_mask": word_mask,
        }

    def _encode(self, word: str) -> tuple[int, ...]:
        # Byte-level vocabularies (RoBERTa, ModernBERT) mark a word's start by its leading space.
        ids = self.tokenizer.encode(" " + word[:_LONGEST_WORD], add_special_tokens=False).ids
        # The vocabularies of XLM-RoBERTa and DeBERTa match a typed "</s>" or "[PAD]" even so.
        return tuple(piece for piece in ids if piece not in self._special) or (self.unknown_id,)


def _mask(rows: Sequence[Sequence[object]]) -> NDArray[np.bool_]:
    lengths = np.array([len(row) for row in rows])
    return np.arange(lengths.max()) < lengths[:, None]
