"""Fields for a segment's words and for its labels. Labels are sparse: only the gold is listed."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from allennlp.data import Field, Vocabulary
from allennlp.data.fields import SequenceField, SpanField
from overrides import overrides

from span_aste_allennlp.text.segments import Segment

WORDS = "tokens"
SENTIMENT_LABELS = "sentiment_labels"
TARGET_KINDS = "target_kind_labels"


class SegmentField(SequenceField):
    """Reaches the model as words. The encoder turns them into ids, so one setting chooses it."""

    def __init__(self, segment: Segment) -> None:
        self.segment = segment

    @overrides
    def count_vocab_items(self, counter: dict[str, dict[str, int]]):  # type: ignore[no-untyped-def]
        for word in filter(None, self.segment.words):
            counter[WORDS][word.lower()] += 1

    @overrides
    def get_padding_lengths(self) -> dict[str, int]:
        return {"num_tokens": len(self)}

    @overrides(check_signature=False)
    def as_tensor(self, padding_lengths: dict[str, int]) -> Segment:
        return self.segment

    @overrides(check_signature=False)
    def batch_tensors(self, tensor_list: list[Segment]) -> list[Segment]:
        return tensor_list

    @overrides
    def sequence_length(self) -> int:
        return len(self)

    @overrides
    def human_readable_repr(self) -> Any:
        return self.segment.words

    def __len__(self) -> int:
        return len(self.segment.words)


class SparseLabelField(Field):
    """A batch of these is `labels`, whose rows start with the instance's index, and `weights`."""

    columns: int

    def rows(self) -> list[tuple[tuple[int, ...], float]]:
        raise NotImplementedError

    @overrides
    def get_padding_lengths(self) -> dict[str, int]:
        return {}

    @overrides(check_signature=False)
    def as_tensor(self, padding_lengths: dict[str, int]) -> Any:
        return self.rows()

    @overrides(check_signature=False)
    def batch_tensors(self, tensor_list: list[Any]) -> dict[str, torch.Tensor]:
        labels = [(index, *row) for index, rows in enumerate(tensor_list) for row, _ in rows]
        return {
            "labels": torch.tensor(labels, dtype=torch.long).view(-1, 1 + self.columns),
            "weights": torch.tensor([weight for rows in tensor_list for _, weight in rows]),
        }

    @overrides
    def human_readable_repr(self) -> Any:
        return self.rows()

    def __len__(self) -> int:
        return len(self.rows())


class Mention(NamedTuple):
    span: SpanField | None  # None is sarcasm's OUTSIDE
    role: int
    weight: float = 1.0


class MentionsField(SparseLabelField):
    columns = 3

    def __init__(self, mentions: list[Mention]) -> None:
        self.mentions = mentions

    @overrides
    def rows(self) -> list[tuple[tuple[int, ...], float]]:
        return [((*_words(span), role), weight) for span, role, weight in self.mentions]


class SpanPair(NamedTuple):
    target: SpanField | None
    opinion: SpanField
    sentiment: str
    weight: float = 1.0


class SpanPairField(SparseLabelField):
    columns = 5

    def __init__(self, pairs: list[SpanPair], sentiments: Sequence[str]) -> None:
        self.pairs, self.sentiments = pairs, sentiments
        self._classes: list[int] = []

    @overrides
    def count_vocab_items(self, counter: dict[str, dict[str, int]]):  # type: ignore[no-untyped-def]
        # All declared labels count alike, so they keep their order whatever the data holds.
        for sentiment in self.sentiments:
            counter[SENTIMENT_LABELS][sentiment] += 1
        counter[TARGET_KINDS]["explicit"] += 1
        if any(pair.target is None for pair in self.pairs):
            counter[TARGET_KINDS]["implicit"] += 1

    @overrides
    def index(self, vocab: Vocabulary):  # type: ignore[no-untyped-def]
        ids = vocab.get_token_to_index_vocabulary(SENTIMENT_LABELS)
        self._classes = [1 + ids[pair.sentiment] for pair in self.pairs]

    @overrides
    def rows(self) -> list[tuple[tuple[int, ...], float]]:
        return [
            ((*_words(pair.target), *_words(pair.opinion), label), pair.weight)
            for pair, label in zip(self.pairs, self._classes, strict=False)
        ]


def _words(span: SpanField | None) -> tuple[int, int]:
    return (-1, -1) if span is None else (span.span_start, span.span_end)
