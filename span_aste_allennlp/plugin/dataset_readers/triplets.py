"""Labelled triplet files, in any of the formats, as instances."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from allennlp.data import DatasetReader, Instance
from allennlp.data.fields import SpanField
from overrides import overrides

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.formats import Located, read_labelled
from span_aste_allennlp.formats.categories import read_categories
from span_aste_allennlp.plugin.dataset_readers.fields import (
    Mention,
    MentionsField,
    SpanPair,
    SpanPairField,
)
from span_aste_allennlp.plugin.dataset_readers.label_fields import (
    CategoriesField,
    ConventionField,
    LabelledRolesField,
)
from span_aste_allennlp.plugin.dataset_readers.segments import SegmentReader
from span_aste_allennlp.records import (
    SENTIMENTS,
    Labels,
    Record,
    Span,
    Triplet,
    labels_of,
    overlap,
    text_of,
)
from span_aste_allennlp.text.segments import Segment, Segmenter
from span_aste_allennlp.text.words import words_touching
from span_aste_allennlp.triplets.categories import Category
from span_aste_allennlp.triplets.decoding import OPINION, TARGET

logger = logging.getLogger(__name__)


@DatasetReader.register("span_aste")
class TripletReader(SegmentReader):
    """
    `sentiments`: the labels in use.
    `split_sentences`, `max_words`: how a record's text is cut into segments.
    `soft_labels`: a label's confidence is its probability, as a teacher gives it.
    `conventions`: the names that a record's `convention` may have. The first is the default.
    """

    def __init__(
        self,
        sentiments: list[str] = list(SENTIMENTS),  # noqa: B006
        split_sentences: bool = True,
        max_words: int = 160,
        soft_labels: bool = False,
        conventions: list[str] | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        if not sentiments or len({name.strip().lower() for name in sentiments}) < len(sentiments):
            raise InputError(f"dataset_reader.sentiments must list distinct labels: {sentiments}")
        self.sentiments, self.soft_labels = sentiments, soft_labels
        self.conventions = conventions
        self.segmenter = Segmenter(split_sentences, max_words)

    @overrides
    def labelled(self, path: str) -> Iterable[Located]:
        return read_labelled(path, self.sentiments)

    @overrides
    def instances(self, records: Iterable[Record], for_training: bool) -> Iterator[Instance]:
        notes: Counter[str] = Counter()
        for key, record in enumerate(records):
            labels = labels_of(record, self.sentiments)
            # Gold labels may shape the sentences that are learned from, never those scored.
            extents = [*labels.targets, *labels.opinions]
            extents += [_extent(triplet, text_of(record)) for triplet in labels.triplets]
            segments = self.segmenter.split(record, extents if for_training else ())
            for segment in segments:
                yield self.text_to_instance(segment, labels, record, key)
            notes.update(_notes(labels, segments, text_of(record)) if for_training else ())
        for note, count in notes.items():
            logger.warning("%d %s", count, note)

    @overrides(check_signature=False)
    def text_to_instance(
        self,
        segment: Segment,
        labels: Labels | None = None,
        record: Record | None = None,
        key: int = 0,
    ) -> Instance:
        instance = self.unlabelled_instance(segment, record, key)
        if self.conventions:
            name = (record or {}).get("convention", self.conventions[0])
            if name not in self.conventions:
                raise InputError(f"add the convention {name!r} to dataset_reader.conventions")
            instance.add_field("conventions", ConventionField(name, self.conventions))
        if labels is None:
            return instance
        fields: dict[Span, SpanField] = {}
        for span in (*labels.targets, *labels.opinions):
            if words := _words_inside(segment, span):
                fields[span] = SpanField(words[0], words[-1], instance["segments"])
        mentions = [
            Mention(fields[span], role, self._weight(confidence))
            for role, spans in ((TARGET, labels.targets), (OPINION, labels.opinions))
            for span, confidence in spans.items()
            if span in fields
        ]
        pairs = [
            SpanPair(
                target and fields[target],
                opinion and fields[opinion],
                sentiment,
                self._weight(confidence),
                category,
            )
            for (
                target,
                opinion,
                sentiment,
                category,
                sentence,
            ), confidence in labels.triplets.items()
            if all(span is None or span in fields for span in (target, opinion))
            if target or opinion or not sentence or overlap(sentence, segment.characters(0, -1))
        ]
        listed = _category_list(tuple((record or {}).get("category_list", ())))
        instance.add_field("mentions", MentionsField(mentions))
        instance.add_field("span_pairs", SpanPairField(pairs, self.sentiments, labels.unlabelled))
        instance.add_field("labelled", LabelledRolesField(labels.unlabelled))
        instance.add_field("categories", CategoriesField(pairs, listed))
        return instance

    def _weight(self, confidence: float) -> float:
        return confidence if self.soft_labels else 1.0


@lru_cache(maxsize=1024)
def _category_list(lines: tuple[str, ...]) -> tuple[Category, ...]:
    return read_categories(lines) if lines else ()


def _extent(triplet: Triplet, text: str) -> Span:
    spans = [span for span in triplet[:2] if span] or [triplet.sentence or (0, len(text))]
    return min(start for start, _ in spans), max(end for _, end in spans)


def _words_inside(segment: Segment, span: Span) -> range:
    """The span's words, or none if it runs past an edge of the segment where text goes on."""
    words = words_touching(segment.offsets, span)
    start, end = segment.characters(0, -1)
    cut_before = segment.owned.start > 0 and span[0] < start
    cut_after = segment.owned.stop < len(segment.words) and span[1] > end
    return range(0) if cut_before or cut_after else words


def _notes(labels: Labels, segments: list[Segment], text: str) -> Iterator[str]:
    starts = {start for segment in segments for start, _ in segment.offsets}
    ends = {end for segment in segments for _, end in segment.offsets}
    for start, end in {*labels.targets, *labels.opinions}:
        if start not in starts or end not in ends:
            yield "training spans begin or end inside a word; they are learned as whole words"
    for triplet in labels.triplets:
        if not any(_words_inside(segment, _extent(triplet, text)) for segment in segments):
            yield "training triplets fit in no window; raise dataset_reader.max_words to learn them"
