import json
from pathlib import Path

from allennlp.data import Vocabulary
from allennlp.data.data_loaders import allennlp_collate

from span_aste_allennlp.plugin.dataset_readers.segments import TrainingFiles
from span_aste_allennlp.plugin.dataset_readers.triplets import TripletReader
from span_aste_allennlp.text.pieces import PieceSplitter


def read(path, **settings):
    instances = list(TripletReader(**settings).read(path))
    vocab = Vocabulary.from_instances(instances)
    vocab.splitter = PieceSplitter.load(Path(__file__).parents[3] / "fixtures/released/exported_1")
    for instance in instances:
        instance.index_fields(vocab)
    return allennlp_collate(instances)


def test_spans_and_pairs_are_sparse_rows(tmp_path):
    path = tmp_path / "data.txt"
    path.write_text("We came .####[]\nThe fish soup was cold .####[([1, 2], [4], 'NEG')]\n")
    batch = read(path)
    assert batch["sources"][1].segment.words == ["The", "fish", "soup", "was", "cold", "."]
    assert batch["segments"]["word_mask"].sum(1).tolist() == [3, 6]
    assert batch["mentions"]["labels"].tolist() == [[1, 1, 2, 1], [1, 4, 4, 2]]
    assert batch["span_pairs"]["labels"].tolist() == [[1, 1, 2, 4, 4, 2]]


def test_labels_that_cut_words_or_cross_sentences_are_learned_but_shape_no_dev_text(tmp_path):
    triplet = {
        "target": {"start": 4, "end": 8},
        "opinion": {"start": 16, "end": 20},
        "sentiment": "negative",
        "confidence": 0.75,
    }
    record = {
        "text": "The soups came. Cold! Tea too.",
        "triplets": [triplet],
        "targets": [{"start": 22, "end": 25}],
    }
    path = tmp_path / "data.jsonl"
    path.write_text(json.dumps(record))
    batch = read(TrainingFiles([path], []))
    assert batch["span_pairs"]["labels"].tolist() == [[0, 1, 1, 4, 4, 2]]
    assert batch["span_pairs"]["weights"].tolist() == [1]
    assert batch["mentions"]["labels"][-1].tolist() == [1, 0, 0, 1]
    assert read(TrainingFiles([path], []), soft_labels=True)["span_pairs"]["weights"].tolist() == [
        0.75
    ]
    assert len(read(path)["sources"]) == 3
