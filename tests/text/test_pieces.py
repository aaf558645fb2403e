import pytest
from tokenizers import Tokenizer
from transformers import AutoTokenizer

from span_aste_allennlp.text.pieces import PieceSplitter

MODELS = [
    "google-bert/bert-base-uncased",
    "FacebookAI/roberta-base",
    "answerdotai/ModernBERT-base",
    "FacebookAI/xlm-roberta-base",
]


@pytest.mark.parametrize("name", MODELS)
def test_pieces_are_those_of_the_running_sentence(name):
    try:
        tokenizer = AutoTokenizer.from_pretrained(name)
    except OSError:
        pytest.skip(f"{name} can't be fetched")
    words = ["The", "sushi", "was", "n't", "unappetising", ",", "Zażółć", "!"]
    expected = tokenizer(" " + " ".join(words))["input_ids"]
    splitter = PieceSplitter(tokenizer.backend_tokenizer, tokenizer.unk_token_id, 512)
    batch = splitter.batch([splitter.split(words)])
    assert batch["piece_ids"][0].tolist() == expected
    sushi = batch["piece_ids"][batch["piece_words"] == 1]
    assert tokenizer.decode(sushi).strip() == "sushi"
    assert tokenizer.sep_token_id not in splitter.split([tokenizer.sep_token])[0]


@pytest.fixture
def splitter(tiny_encoder):
    return PieceSplitter(Tokenizer.from_file(str(tiny_encoder / "tokenizer.json")), 1, 12)


def test_a_batch_maps_pieces_to_words(splitter):
    batch = splitter.batch([[(7,), (8, 9)], [(5,)]])
    assert batch["piece_ids"].tolist() == [[2, 7, 8, 9, 3], [2, 5, 3, 0, 0]]
    assert batch["piece_words"].tolist() == [[-1, 0, 1, 1, -1], [-1, 0, -1, -1, -1]]
    assert batch["piece_mask"].sum(1).tolist() == [5, 3]
    assert batch["word_mask"].tolist() == [[True, True], [True, False]]


def test_every_word_gets_a_piece_however_odd_or_long(splitter):
    assert splitter.split(["", "\u200b"]) == [(1,), (1,)]
    assert [len(word) for word in splitter.split(["x" * 5000, "the", "q" * 9])] == [4, 1, 4]
