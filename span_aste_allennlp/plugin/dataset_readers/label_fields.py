"""Fields for what goes beyond the paper: categories, conventions and unlabelled roles."""

import random
from collections.abc import Collection, Sequence
from itertools import accumulate
from typing import Any

import torch
from allennlp.data import Field, Vocabulary
from overrides import overrides

from span_aste_allennlp.plugin.dataset_readers.fields import (
    CATEGORY_LABELS,
    CONVENTION_LABELS,
    SpanPair,
    as_tensors,
)
from span_aste_allennlp.records import ROLES
from span_aste_allennlp.triplets.categories import Category, line_words

# Users give a bare name, or any number of example words.
_EXAMPLE_SHARES = (0.0, 0.5, 0.8, 1.0, 1.0)


class _BatchedWhole(Field):
    """Needs no padding, and is handed to `batch_tensors` as it is."""

    @overrides
    def get_padding_lengths(self) -> dict[str, int]:
        return {}

    @overrides(check_signature=False)
    def as_tensor(self, padding_lengths: dict[str, int]) -> Any:
        return self

    def __len__(self) -> int:
        return 1


class ConventionField(_BatchedWhole):
    """A batch is (batch,) indices into the `declared` conventions."""

    def __init__(self, name: str, declared: Sequence[str]) -> None:
        self.name, self.declared = name, declared

    @overrides
    def count_vocab_items(self, counter: dict[str, dict[str, int]]):  # type: ignore[no-untyped-def]
        for name in self.declared:
            counter[CONVENTION_LABELS][name] += 1

    @overrides(check_signature=False)
    def batch_tensors(self, tensor_list: list[ConventionField]) -> torch.Tensor:
        return torch.tensor([self.declared.index(field.name) for field in tensor_list])

    @overrides
    def human_readable_repr(self) -> Any:
        return self.name


class LabelledRolesField(_BatchedWhole):
    """A batch is (batch, 2), for targets and opinions, or None where all of them were marked."""

    def __init__(self, unlabelled: Collection[str]) -> None:
        self.roles = [role not in unlabelled for role in ROLES]

    @overrides(check_signature=False)
    def batch_tensors(self, tensor_list: list[LabelledRolesField]) -> torch.Tensor | None:
        labelled = torch.tensor([field.roles for field in tensor_list])
        return None if labelled.all() else labelled

    @overrides
    def human_readable_repr(self) -> Any:
        return self.roles


class CategoriesField(_BatchedWhole):
    """The categories of a segment's pairs, from its record's own list or else the vocabulary.

    A batch has `labels`, (labels, 6): a row, a pair's words, and a category's index, or -1 for
    one that is not listed. Where there are lists, it has their lines' `pieces`, and which lines
    are `offered` to each row.
    """

    def __init__(self, pairs: Sequence[SpanPair], listed: tuple[Category, ...]) -> None:
        self.pairs, self.listed = [pair for pair in pairs if pair.category is not None], listed

    @overrides
    def count_vocab_items(self, counter: dict[str, dict[str, int]]):  # type: ignore[no-untyped-def]
        for pair in () if self.listed else self.pairs:
            counter[CATEGORY_LABELS][str(pair.category)] += 1

    @overrides
    def index(self, vocab: Vocabulary):  # type: ignore[no-untyped-def]
        self._splitter = vocab.splitter
        ids = {name: index for index, (name, _) in enumerate(self.listed)}
        ids = ids or vocab._token_to_index.get(CATEGORY_LABELS, {})
        self._ids = [ids.get(str(pair.category), -1) for pair in self.pairs]

    @overrides(check_signature=False)
    def batch_tensors(self, tensor_list: list[CategoriesField]) -> dict[str, Any]:
        lists = list(dict.fromkeys(field.listed for field in tensor_list if field.listed))
        starts = dict(zip(lists, accumulate(map(len, lists), initial=0), strict=False))
        labels = [
            (row, *pair.words(), index if index < 0 else starts.get(field.listed, 0) + index)
            for row, field in enumerate(tensor_list)
            for pair, index in zip(field.pairs, field._ids, strict=True)
            if field.listed or not lists
        ]
        batch: dict[str, Any] = {"labels": torch.tensor(labels, dtype=torch.long).view(-1, 6)}
        if lists:
            lines = [line_words(_thinned(category)) for listed in lists for category in listed]
            pieces = self._splitter.batch([self._splitter.split(line) for line in lines])
            batch["pieces"] = as_tensors(pieces)
            batch["offered"] = torch.tensor(
                [[f.listed == listed for listed in lists for _ in listed] for f in tensor_list]
            )
        return batch

    @overrides
    def human_readable_repr(self) -> Any:
        return [pair.category for pair in self.pairs]


def _thinned(category: Category) -> Category:
    count = round(random.choice(_EXAMPLE_SHARES) * len(category.examples))
    return Category(category.name, tuple(random.sample(category.examples, count)))
