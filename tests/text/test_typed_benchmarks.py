"""Benchmark sentences as people type them must come apart as the benchmarks' own tokens do."""

from benchmarks.typed import typed_record
from span_aste_allennlp.formats import read_labelled
from span_aste_allennlp.text.segments import Segmenter


def test_typing_moves_the_labels_with_the_text():
    text = "The ( red ) wine is n't `` good '' ."
    spans = {"target": {"start": 12, "end": 16}, "opinion": {"start": 20, "end": 31}}
    typed = typed_record({"text": text, "triplets": [{**spans, "sentiment": "negative"}]})
    assert typed["text"] == 'The (red) wine isn\'t "good".'
    assert typed["triplets"][0]["opinion"]["text"] == "n't \"good"


def test_typed_sentences_split_into_the_benchmarks_tokens(data_dir):
    records = [r for path in data_dir.glob("aste-v2/*/train*") for r, _ in read_labelled(path)]
    same = 0
    for record in records:
        words = [word for part in Segmenter().split(typed_record(record)) for word in part.words]
        same += words == record["tokens"]
    assert same / len(records) > 0.95
