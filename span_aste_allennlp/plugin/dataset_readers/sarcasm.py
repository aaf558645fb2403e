"""Sarcasm files as instances. A gold answer is a bag of words, so its spans have to be found."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from allennlp.data import DatasetReader, Instance
from allennlp.data.fields import SpanField
from overrides import overrides

from span_aste_allennlp.formats import Located
from span_aste_allennlp.formats.labelled.sarcasm import read_sarcasm
from span_aste_allennlp.plugin.dataset_readers.fields import Mention, MentionsField
from span_aste_allennlp.plugin.dataset_readers.segments import SegmentReader
from span_aste_allennlp.records import Record
from span_aste_allennlp.sarcasm.answers import OUTSIDE, CommentSegmenter, answer_word
from span_aste_allennlp.sarcasm.task import Outcome
from span_aste_allennlp.text.segments import Segment
from span_aste_allennlp.triplets.decoding import TARGET


@DatasetReader.register("sarcasm")
class SarcasmReader(SegmentReader):
    def __init__(self, max_words: int = 160, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.segmenter = CommentSegmenter(max_words=max_words)

    @overrides
    def labelled(self, path: str) -> Iterable[Located]:
        return read_sarcasm(path)

    @overrides
    def instances(self, records: Iterable[Record], for_training: bool) -> Iterator[Instance]:
        for key, record in enumerate(records):
            for segment in self.segmenter.split(record):
                yield self.text_to_instance(segment, record, key)

    @overrides(check_signature=False)
    def text_to_instance(
        self, segment: Segment, record: Record | None = None, key: int = 0
    ) -> Instance:
        instance = self.unlabelled_instance(segment, record, key)
        if record is not None and "target_words" in record:
            mentions = [
                Mention(SpanField(first, last, instance["segments"]), TARGET, weight)
                for first, last, weight in gold_spans(segment.words, set(record["target_words"]))
            ]
            is_outside = record["target_words"] == [OUTSIDE]
            field = MentionsField([Mention(None, TARGET)] if is_outside else mentions)
            instance.add_field("mentions", field)
        return instance


def gold_spans(words: list[str], answer: set[str]) -> list[Outcome]:
    """The fewest runs of words that hold the answer, each weighted by its share of the answer.

    Longer runs go first, so a stray "the" is left out once "the article" has covered it.
    """
    spelled = [(index, word) for index, word in enumerate(map(answer_word, words)) if word]
    places: dict[frozenset[str], list[tuple[int, int]]] = {}
    for in_answer, group in groupby(spelled, lambda item: item[1] in answer):
        indices, run = zip(*group, strict=True)
        if in_answer:
            places.setdefault(frozenset(run), []).append((indices[0], indices[-1]))
    missing = set().union(*places)
    total, spans = len(missing), []
    while missing:
        best = max(places, key=lambda run: len(run & missing))
        weight = len(best & missing) / total / len(places[best])
        spans += [(first, last, weight) for first, last in places[best]]
        missing -= best
    return spans
