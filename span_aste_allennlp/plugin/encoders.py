"""Encoders. Each owns its word pieces, and stores what rebuilds it without a download."""

import json
import re
from pathlib import Path
from typing import Any

import numpy as np
import torch
from allennlp.common import Registrable, Tqdm
from allennlp.data import Vocabulary
from allennlp.modules.token_embedders.embedding import EmbeddingsTextFile
from overrides import overrides
from tokenizers import Tokenizer, models, normalizers

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.modules.encoders import BiLstmWords, TransformerWords
from span_aste_allennlp.plugin.dataset_readers.fields import WORDS
from span_aste_allennlp.text.pieces import PieceSplitter

_MAX_PIECES = 512


class Encoder(Registrable):
    """A `modules.encoders.WordEncoder` with a `splitter`.

    It is built with `vocab` and `stored`, which is the folder that `save` wrote when the weights
    are about to come from an archive, and otherwise None.
    """

    default_implementation = "transformer"
    splitter: PieceSplitter

    def save(self, folder: Path) -> None:
        self.splitter.save(folder)


@Encoder.register("transformer")
class TransformerEncoder(TransformerWords, Encoder):
    """Any Hugging Face encoder. `layers` keeps only that many of the lowest.

    `frozen_share` of the layers, from the lowest up, and all that is below them, are not trained.
    """

    def __init__(
        self,
        model_name: str,
        train_embeddings: bool = False,
        layers: int | None = None,
        frozen_share: float = 0.0,
        stored: Any = None,
    ) -> None:
        if stored is None:
            transformer, splitter = _pretrained(model_name, layers)
        else:
            transformer, splitter = _untrained(stored / "config.json"), PieceSplitter.load(stored)
        if getattr(transformer, "pooler", None) is not None:
            transformer.pooler = None  # never used, and distributed training trips over it
        transformer.get_input_embeddings().requires_grad_(train_embeddings)
        _freeze_lowest(transformer, round(frozen_share * transformer.config.num_hidden_layers))
        super().__init__(transformer)
        self.splitter = splitter

    @overrides
    def save(self, folder: Path) -> None:
        super().save(folder)
        self.transformer.config.to_json_file(folder / "config.json")


def _freeze_lowest(transformer: Any, layers: int) -> None:
    for name, parameter in transformer.named_parameters():
        layer = re.search(r"\.(\d+)\.", name)
        if layers == 0 or (layer and int(layer[1]) >= layers):
            return
        parameter.requires_grad_(False)


def _pretrained(name: str, layers: int | None) -> tuple[Any, PieceSplitter]:
    import transformers

    transformers.logging.set_verbosity_error()  # it lists the unused language-model head
    transformers.logging.disable_progress_bar()
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
        if layers is not None:
            config.num_hidden_layers = min(layers, config.num_hidden_layers)
            if hasattr(config, "layer_types"):
                config.layer_types = config.layer_types[:layers]
        transformer = transformers.AutoModel.from_pretrained(
            name, config=config, dtype=torch.float32, trust_remote_code=False
        )
    except (OSError, ValueError) as error:
        raise InputError(
            f"the encoder {name!r} can't be fetched or read: {str(error).splitlines()[0]}\n"
            "Check the name and the connection, or set model.encoder.model_name to a folder "
            "that holds the model."
        ) from None
    positions = getattr(transformer.config, "max_position_embeddings", _MAX_PIECES)
    splitter = PieceSplitter(
        tokenizer.backend_tokenizer,
        unknown_id=tokenizer.unk_token_id or 0,
        max_pieces=min(_MAX_PIECES, positions - 2),  # RoBERTa's first two positions are reserved
    )
    return transformer.train(), splitter


def _untrained(config_file: Path) -> Any:
    from transformers import AutoConfig, AutoModel
    from transformers.initialization import no_init_weights

    # These keys can name code on a hub, and the file may be a stranger's.
    unsafe = ("auto_map", "implementation", "quantization", "kernel")
    stored = json.loads(config_file.read_bytes())
    settings = {key: stored[key] for key in stored if not any(part in key for part in unsafe)}
    config = AutoConfig.for_model(**settings)
    with no_init_weights():
        return AutoModel.from_config(config, dtype=torch.float32, trust_remote_code=False)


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
            splitter = PieceSplitter(tokenizer, ids[vocab._oov_token], _MAX_PIECES)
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
        (folder / "config.json").write_text(json.dumps(sizes))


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
