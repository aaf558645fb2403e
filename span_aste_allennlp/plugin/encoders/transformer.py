"""A Hugging Face transformer as the encoder."""

import json
import re
from pathlib import Path
from typing import Any

import torch
from overrides import overrides

from span_aste_allennlp.errors import InputError, located
from span_aste_allennlp.modules.encoders import TransformerWords
from span_aste_allennlp.plugin.encoders.encoder import MAX_PIECES, Encoder
from span_aste_allennlp.text.pieces import PieceSplitter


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
        if layers is not None and layers < 1:
            raise InputError(f"model.encoder.layers is {layers}; it must be 1 or more")
        if not 0 <= frozen_share <= 1:
            raise InputError(f"model.encoder.frozen_share is {frozen_share}; give from 0 to 1")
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
    """What belongs to no layer feeds the lowest, as relative positions do, but for a final norm."""
    for name, parameter in transformer.named_parameters():
        layer = re.search(r"\.(\d+)\.", name)
        is_above = int(layer[1]) >= layers if layer else name.startswith("final")
        if layers and not is_above:
            parameter.requires_grad_(False)


def _pretrained(name: str, layers: int | None) -> tuple[Any, PieceSplitter]:
    import transformers
    from safetensors import SafetensorError

    transformers.logging.set_verbosity_error()  # it lists the unused language-model head
    transformers.logging.disable_progress_bar()
    try:
        config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        if layers is not None:
            config.num_hidden_layers = min(layers, config.num_hidden_layers)
            if getattr(config, "layer_types", None):
                config.layer_types = config.layer_types[:layers]
        transformer, loading = transformers.AutoModel.from_pretrained(
            name,
            config=config,
            dtype=torch.float32,
            trust_remote_code=False,
            output_loading_info=True,
        )
    except (OSError, ValueError, ImportError, RuntimeError, SafetensorError) as error:
        raise InputError(
            f"the encoder {name!r} can't be fetched or read: {_first_line(error)}\n"
            "Check the name and the connection, or set model.encoder.model_name to a folder "
            "that holds the model."
        ) from None
    with located(f"the encoder {name!r} can't be used"):
        if missing := sorted(key for key in loading["missing_keys"] if "pooler" not in key):
            raise InputError(f"its weights lack {missing[0]}; fetch or save it again")
        splitter = _splitter(tokenizer, transformer)
        _try_out(transformer, splitter)
    return transformer.train(), splitter


def _splitter(tokenizer: Any, transformer: Any) -> PieceSplitter:
    backend = getattr(tokenizer, "backend_tokenizer", None)
    # From a folder with no tokenizer, transformers makes one that has only the special pieces.
    special = {*tokenizer.all_special_tokens, "▁"}
    ordinary = [index for piece, index in tokenizer.get_vocab().items() if piece not in special]
    if backend is None or not ordinary:
        raise InputError("it has no tokenizer.json; save its tokenizer beside it")
    rows = getattr(transformer.config, "vocab_size", 0)
    if (last := max(ordinary)) >= rows:
        raise InputError(
            f"its tokenizer has {last + 1} pieces and its weights have {rows}; "
            "save the model with its own tokenizer"
        )
    positions = getattr(transformer.config, "max_position_embeddings", MAX_PIECES)
    table = getattr(getattr(transformer, "embeddings", None), "position_embeddings", None)
    # RoBERTa, XLM-RoBERTa and MPNet count positions from the one after their padding's.
    if (padding := getattr(table, "padding_idx", None)) is not None:
        positions -= padding + 1
    return PieceSplitter(backend, tokenizer.unk_token_id or 0, min(MAX_PIECES, positions))


def _try_out(transformer: Any, splitter: PieceSplitter) -> None:
    remedy = "choose a text encoder, such as BERT or RoBERTa"
    if transformer.config.is_encoder_decoder:
        raise InputError(f"it has a decoder too; {remedy}")
    batch = splitter.batch([splitter.split(["a", "good", "day"]), splitter.split(["a"])])
    ids, mask = (torch.from_numpy(batch[name]) for name in ("piece_ids", "piece_mask"))
    try:
        with torch.no_grad():
            words = TransformerWords(transformer)
            vectors = words.encode(ids, mask)
    except Exception as error:  # each kind of model fails in its own way
        raise InputError(f"it fails on a sentence ({_first_line(error)}); {remedy}") from None
    if vectors.shape != (*ids.shape, words.output_dim) or not vectors[mask].isfinite().all():
        raise InputError(f"it does not give a vector of numbers for each word piece; {remedy}")


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]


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
