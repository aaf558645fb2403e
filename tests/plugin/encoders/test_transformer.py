"""Each family of encoder, as a tiny random model with that family's own kind of tokenizer."""

import json
import pickle
import shutil
import string

import pytest
import torch
import transformers
from tokenizers.pre_tokenizers import ByteLevel

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.plugin.encoders import Encoder, TransformerEncoder

WORDS = ["the", "sushi", "was", "good", ","]
BERT_SPECIALS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
ROBERTA_SPECIALS = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
SIZES = {"hidden_size": 16, "num_attention_heads": 2, "num_hidden_layers": 3, "vocab_size": 300}
POSITIONS = 40


def numbered(pieces):
    return {piece: index for index, piece in enumerate(pieces)}


def word_pieces(kind, specials):
    return kind(vocab=numbered([*specials, "the", "su", "##shi", "was", "good", ","]))


def byte_pairs(specials, **names):
    merges = [("Ġ", "s"), ("Ġs", "u"), ("Ġ", "t"), ("h", "e")]
    pieces = [*specials, *sorted(ByteLevel.alphabet()), *map("".join, merges)]
    return transformers.RobertaTokenizer(vocab=numbered(pieces), merges=merges, **names)


def unigrams(kind, specials):
    pieces = ["▁", "▁the", "▁su", "shi", *string.ascii_letters, *string.punctuation]
    return kind(vocab=[(piece, 0.0) for piece in specials] + [(piece, -1.0) for piece in pieces])


def modernbert_tokenizer():
    names = dict(zip(("pad", "unk", "cls", "sep", "mask"), BERT_SPECIALS, strict=True))
    names |= {"bos": "[CLS]", "eos": "[SEP]"}
    return byte_pairs(BERT_SPECIALS, **{f"{name}_token": text for name, text in names.items()})


NARROW = {"intermediate_size": 16}
DEBERTA_V3 = {
    "relative_attention": True,
    "position_biased_input": False,
    "position_buckets": 8,
    "pos_att_type": ["p2c", "c2p"],
    "norm_rel_ebd": "layer_norm",
    "share_att_key": True,
}
# The tokenizer, the config's settings, and the positions that no piece may take.
FAMILIES = {
    "bert": (lambda: word_pieces(transformers.BertTokenizer, BERT_SPECIALS), NARROW, 0),
    "distilbert": (
        lambda: word_pieces(transformers.DistilBertTokenizer, BERT_SPECIALS),
        {"hidden_dim": 16},
        0,
    ),
    "roberta": (lambda: byte_pairs(ROBERTA_SPECIALS), NARROW, 2),
    "xlm-roberta": (
        lambda: unigrams(transformers.XLMRobertaTokenizer, ROBERTA_SPECIALS),
        NARROW,
        2,
    ),
    "mpnet": (
        lambda: word_pieces(transformers.MPNetTokenizer, [*ROBERTA_SPECIALS, "[UNK]"]),
        NARROW,
        2,
    ),
    "modernbert": (modernbert_tokenizer, NARROW | {"pad_token_id": 0}, 0),
    "deberta-v2": (
        lambda: unigrams(
            transformers.DebertaV2Tokenizer, ["[PAD]", "[CLS]", "[SEP]", "[UNK]", "[MASK]"]
        ),
        NARROW | DEBERTA_V3,
        0,
    ),
}


@pytest.fixture(scope="module", params=FAMILIES)
def family(request, tmp_path_factory):
    tokenizer, settings, _ = FAMILIES[request.param]
    folder = tmp_path_factory.mktemp("family") / request.param
    tokenizer().save_pretrained(folder)
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(
        request.param, max_position_embeddings=POSITIONS, **SIZES, **settings
    )
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    return folder


def vectors(encoder, *sentences):
    batch = encoder.splitter.batch([encoder.splitter.split(words) for words in sentences])
    return encoder.eval()(**{name: torch.from_numpy(array) for name, array in batch.items()})


def test_words_are_the_means_of_what_transformers_gives_for_the_running_sentence(family):
    text = " " + " ".join(WORDS)
    inputs = transformers.AutoTokenizer.from_pretrained(family)(text, return_tensors="pt")
    states = transformers.AutoModel.from_pretrained(family)(**inputs).last_hidden_state[0]
    owners = torch.tensor([-1 if word is None else word for word in inputs.word_ids()])
    assert owners[0] == owners[-1] == -1 and (owners == 1).sum() > 1
    expected = torch.stack([states[owners == word].mean(0) for word in range(len(WORDS))])
    padded = vectors(TransformerEncoder(str(family)), WORDS, WORDS * 2)[0, : len(WORDS)]
    torch.testing.assert_close(padded, expected)


def test_a_typed_special_piece_is_only_text(family):
    tokenizer = transformers.AutoTokenizer.from_pretrained(family)
    splitter = pickle.loads(pickle.dumps(TransformerEncoder(str(family)).splitter))
    special = set(tokenizer.all_special_ids) - {tokenizer.unk_token_id}
    for pieces in splitter.split([*tokenizer.all_special_tokens, "", "\u200b"]):
        assert pieces and special.isdisjoint(pieces)


def test_every_position_is_used_and_none_past_them(family):
    encoder = TransformerEncoder(str(family))
    words = POSITIONS - FAMILIES[family.name][2] - 2
    assert vectors(encoder, ["sushi"] * words, ["the"]).isfinite().all()
    with pytest.raises(InputError, match=f"takes {words} word pieces"):
        encoder.splitter.split(["the"] * (words + 1))


def test_only_the_upper_kept_layer_learns_and_a_stored_copy_is_the_same(family, tmp_path):
    encoder = TransformerEncoder(str(family), layers=2, frozen_share=0.5)
    vectors(encoder, WORDS).sum().backward()
    learning = {name: p for name, p in encoder.transformer.named_parameters() if p.requires_grad}
    assert all(parameter.grad is not None for parameter in learning.values())  # as DDP needs
    assert {name for name in learning if ".1." not in name} <= {"final_norm.weight"}
    assert len(learning) > 4
    encoder.save(tmp_path)
    copy = TransformerEncoder("no/such-model", stored=tmp_path)
    copy.load_state_dict(encoder.state_dict())
    torch.testing.assert_close(vectors(copy, WORDS), vectors(encoder, WORDS))


def test_bert_reads_nothing_back_from_its_device(tiny_encoder):
    encoder = TransformerEncoder(str(tiny_encoder))
    batch = encoder.splitter.batch([[(7,), (8, 9)], [(5,)]])
    ids, mask = torch.from_numpy(batch["piece_ids"]), torch.from_numpy(batch["piece_mask"])
    ready = encoder.eval().transformer(ids, mask[:, None, None, :]).last_hidden_state
    torch.testing.assert_close(ready, encoder.encode(ids, mask))
    # A meta tensor has no values, so any wait for one raises.
    assert encoder.to("meta").encode(ids.to("meta"), mask.to("meta")).shape == (2, 5, 32)


def edit_config(**changes):
    def edit(folder):
        path = folder / "config.json"
        path.write_text(json.dumps(json.loads(path.read_bytes()) | changes), encoding="utf-8")

    return edit


def swap_model(kind, **settings):
    config = transformers.AutoConfig.for_model(kind, **settings)
    return lambda folder: transformers.AutoModel.from_config(config).save_pretrained(folder)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda folder: [path.unlink() for path in folder.glob("tokenizer*")], "no tokenizer.json"),
        (lambda folder: (folder / "model.safetensors").write_bytes(b"cut"), "fetched or read"),
        (edit_config(num_hidden_layers=2), "its weights lack encoder.layer.1"),
        (edit_config(hidden_size=16), "fetched or read"),
        (swap_model("bert", **SIZES | NARROW | {"vocab_size": 9}), "its weights have 9"),
        (swap_model("t5", **SIZES | {"vocab_size": 2000, "d_ff": 8}), "it has a decoder too"),
        (
            swap_model(
                "bert", **SIZES | NARROW | {"vocab_size": 2000, "max_position_embeddings": 64}
            ),
            "takes 62 word pieces at once; set dataset_reader.max_words",
        ),
    ],
)
def test_an_encoder_that_cannot_work_is_refused_before_training(
    allennlp, train_arguments, tiny_encoder, learned, tmp_path, spoil, message
):
    folder = shutil.copytree(tiny_encoder, tmp_path / "encoder")
    spoil(folder)
    result = allennlp(
        *train_arguments(tmp_path / "run", learned, {"model.encoder.model_name": folder})
    )
    assert result.status == 2 and message in result.err
    assert not any((tmp_path / "run").iterdir())


def test_the_base_names_what_a_subclass_must_implement():
    assert Encoder.__abstractmethods__ == {"encode", "save"}
