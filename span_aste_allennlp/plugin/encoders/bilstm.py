"""The paper's BiLSTM over word vectors."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import torch
from allennlp.common import Tqdm
from allennlp.data import Vocabulary
from allennlp.modules.token_embedders.embedding import EmbeddingsTextFile
from overrides import overrides
from tokenizers import Tokenizer, models, normalizers

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.modules.encoders import BiLstmWords
from span_aste_allennlp.plugin.dataset_readers.fields import WORDS
from span_aste_allennlp.plugin.encoders.encoder import MAX_PIECES, Encoder
from span_aste_allennlp.text.pieces import PieceSplitter


@Encoder.register("bilstm")
class BiLstmEncoder(BiLstmWords, Encoder):
    """A BiLSTM over word vectors in GloVe's text format, or over random ones if there is no file.

    It knows the training words, and the first `extra_words` other words of the file.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        vectors_file: str | None = None,
        hidden_dim: int = 300,
        dropout: float = 0.5,
        extra_words: int = 100_000,
        stored: Any = None,
    ) -> None:
        if stored is None:
            known = list(vocab.get_token_to_index_vocabulary(WORDS))
            words, vectors = _word_vectors(known, vectors_file, extra_words)
            ids = {word: index for index, word in enumerate(words)}
            tokenizer = Tokenizer(models.WordLevel(ids, vocab._oov_token))
            tokenizer.normalizer = normalizers.Sequence(
                [normalizers.Strip(), normalizers.Lowercase()]
            )
            splitter = PieceSplitter(tokenizer, ids[vocab._oov_token], MAX_PIECES)
            trainable = len(known)
        else:
            sizes = json.loads((stored / "config.json").read_bytes())
            vectors, trainable = torch.zeros(sizes["shape"]), sizes["trainable"]
            splitter = PieceSplitter.load(stored)
        super().__init__(vectors, trainable, hidden_dim, dropout)
        self.splitter = splitter

    @overrides
    def save(self, folder: Path) -> None:
        super().save(folder)
        sizes = {"shape": self.fixed_vectors.shape, "trainable": len(self.vectors)}
        (folder / "config.json").write_text(json.dumps(sizes), encoding="utf-8")


def _word_vectors(known: list[str], path: str | None, extra: int) -> tuple[list[str], torch.Tensor]:
    if path is None:
        return known, torch.randn(len(known), 300) / 3
    found: dict[str, Any] = {}
    wanted, dim = set(known), 0
    with EmbeddingsTextFile(path) as lines:
        for number, line in enumerate(Tqdm.tqdm(lines, desc="word vectors", leave=False), 1):
            word, _, numbers = line.rstrip().partition(" ")
            word, dim = word.lower(), dim or numbers.count(" ") + 1
            # The file is in order of frequency, so a word gets its commonest casing's vector.
            # A few of GloVe's entries hold spaces, and are no words of ours.
            if word in found or not (word in wanted or extra > 0) or numbers.count(" ") >= dim:
                continue
            try:
                found[word] = np.array(numbers.split(), np.float32).reshape(dim)
            except ValueError:
                if word:
                    raise InputError(
                        f"{path}, line {number}: expected a word and {dim} numbers"
                    ) from None
            extra -= word not in wanted
    if not found:
        raise InputError(f"{path} holds no word vectors; give a file in GloVe's text format")
    given = torch.from_numpy(np.stack(list(found.values())))
    words = known + [word for word in found if word not in wanted]
    vectors = torch.randn(len(words), dim) * given.std()
    rows = {word: row for row, word in enumerate(words)}
    vectors[[rows[word] for word in found]] = given
    return words, vectors
