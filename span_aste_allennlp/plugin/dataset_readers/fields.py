"""Fields for a segment's words and for its labels. Labels are sparse: only the gold is listed."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import torch
from allennlp.data import Field, Vocabulary
from allennlp.data.fields import SequenceField, SpanField
from overrides import overrides

from span_aste_allennlp.records import ROLES
from span_aste_allennlp.text.pieces import Arrays, Pieces
from span_aste_allennlp.text.segments import Segment

WORDS = "tokens"
SENTIMENT_LABELS = "sentiment_labels"
TARGET_KINDS = "target_kind_labels"
OPINION_KINDS = "opinion_kind_labels"
CATEGORY_LABELS = "category_labels"
CONVENTION_LABELS = "convention_labels"


class SegmentField(SequenceField):
    """A segment's words, which reach the model as the tensors of `PieceSplitter.batch`.

    A model puts its encoder's splitter on its vocabulary, so one setting chooses both.
    """

    def __init__(self, segment: Segment) -> None:
        self.segment = segment
        self._pieces: Pieces = []

    @overrides
    def index(self, vocab: Vocabulary):  # type: ignore[no-untyped-def]
        self._splitter = vocab.splitter
        self._pieces = self._splitter.split(self.segment.words)

    @overrides
    def count_vocab_items(self, counter: dict[str, dict[str, int]]):  # type: ignore[no-untyped-def]
        for word in filter(None, self.segment.words):
            counter[WORDS][word.lower()] += 1

    @overrides
    def get_padding_lengths(self) -> dict[str, int]:
        return {"num_tokens": len(self)}

    @overrides(check_signature=False)
    def as_tensor(self, padding_lengths: dict[str, int]) -> Pieces:
        return self._pieces

    @overrides(check_signature=False)
    def batch_tensors(self, tensor_list: list[Pieces]) -> dict[str, torch.Tensor]:
        return as_tensors(self._splitter.batch(tensor_list))

    @overrides
    def sequence_length(self) -> int:
        return len(self)

    @overrides
    def human_readable_repr(self) -> Any:
        return self.segment.words

    def __len__(self) -> int:
        return len(self.segment.words)


class SparseLabelField(Field, ABC):
    """A batch of these is `labels`, whose rows start with the instance's index, and `weights`."""

    columns: int

    @abstractmethod
    def rows(self) -> list[tuple[tuple[int, ...], float]]:
        """Each label's `columns` numbers, and its weight."""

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
    opinion: SpanField | None
    sentiment: str
    weight: float = 1.0
    category: str | None = None

    def words(self) -> tuple[int, ...]:
        return *_words(self.target), *_words(self.opinion)


class SpanPairField(SparseLabelField):
    """A span that is None is implicit, unless its role is among the `unlabelled`."""

    columns = 5

    def __init__(
        self, pairs: list[SpanPair], sentiments: Sequence[str], unlabelled: Collection[str] = ()
    ) -> None:
        self.pairs, self.sentiments, self.unlabelled = pairs, sentiments, unlabelled
        self._classes: list[int] = []

    @overrides
    def count_vocab_items(self, counter: dict[str, dict[str, int]]):  # type: ignore[no-untyped-def]
        # All declared labels count alike, so they keep their order whatever the data holds.
        for sentiment in self.sentiments:
            counter[SENTIMENT_LABELS][sentiment] += 1
        for role, kinds in zip(ROLES, (TARGET_KINDS, OPINION_KINDS), strict=True):
            counter[kinds]["explicit"] += 1
            if role not in self.unlabelled and any(getattr(p, role) is None for p in self.pairs):
                counter[kinds]["implicit"] += 1

    @overrides
    def index(self, vocab: Vocabulary):  # type: ignore[no-untyped-def]
        ids = vocab.get_token_to_index_vocabulary(SENTIMENT_LABELS)
        self._classes = [1 + ids[pair.sentiment] for pair in self.pairs]

    @overrides
    def rows(self) -> list[tuple[tuple[int, ...], float]]:
        return [
            ((*pair.words(), label), pair.weight)
            for pair, label in zip(self.pairs, self._classes, strict=False)
        ]


def as_tensors(arrays: Arrays) -> dict[str, torch.Tensor]:
    return {name: torch.from_numpy(array) for name, array in arrays.items()}


def _words(span: SpanField | None) -> tuple[int, int]:
    return (-1, -1) if span is None else (span.span_start, span.span_end)
