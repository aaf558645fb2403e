"""Batches of similar length, dealt evenly to the processes of a distributed run."""

import math
import random
from collections.abc import Iterator
from typing import Any

import torch
from allennlp.common.util import is_distributed
from allennlp.data import DataLoader, DatasetReader, Instance, TensorDict, Vocabulary
from allennlp.data.data_loaders import allennlp_collate
from allennlp.nn.util import move_to_device
from more_itertools import chunked, map_reduce
from overrides import overrides

from span_aste_allennlp.errors import InputError


@DataLoader.register("by_length")
class ByLengthLoader(DataLoader):
    """`length_noise` blurs the sort, so that each epoch makes new batches.

    AllenNLP's bucket sampler sorts alike. But its loaders deal instances to processes before
    batching, so one can run out early, and they draw on a generator that recovery does not restore.
    """

    def __init__(
        self,
        reader: DatasetReader,
        data_path: Any,
        batch_size: int = 8,
        shuffle: bool = True,
        length_noise: float = 0.1,
    ) -> None:
        if batch_size < 1:
            raise InputError(f"batch_size is {batch_size}; it must be 1 or more")
        self.instances = list(reader.read(data_path))
        # The encoder reads a batch's lists of categories too, so a batch keeps to one list.
        self._groups = list(map_reduce(self.instances, _category_list).values())
        self.batch_size, self.shuffle, self.length_noise = batch_size, shuffle, length_noise
        self._device: torch.device | None = None
        # A generator of its own gives every process, and a recovered run, the same batches.
        self._random = random.Random(torch.initial_seed())
        self._rank = torch.distributed.get_rank() if is_distributed() else 0
        self._world_size = torch.distributed.get_world_size() if is_distributed() else 1

    def __len__(self) -> int:
        size = self.batch_size * self._world_size
        return sum(math.ceil(len(group) / size) for group in self._groups)

    def __iter__(self) -> Iterator[TensorDict]:
        noise = self.length_noise if self.shuffle else 0.0
        size = self.batch_size * self._world_size
        steps: list[list[Instance]] = []
        for group in self._groups:
            ordered = sorted(
                group,
                key=lambda item: len(item["segments"]) * self._random.uniform(1 - noise, 1 + noise),
            )
            steps += chunked(ordered, size)
        if self.shuffle:
            self._random.shuffle(steps)
        for step in steps:
            # Processes step together. One with nothing left runs a filler that counts for nothing.
            share = step[self._rank :: self._world_size]
            batch = allennlp_collate(share or step[:1]) | ({} if share else {"is_filler": True})
            yield batch if self._device is None else move_to_device(batch, self._device)

    @overrides
    def iter_instances(self) -> Iterator[Instance]:
        return iter(self.instances)

    @overrides
    def index_with(self, vocab: Vocabulary) -> None:
        for instance in self.instances:
            instance.index_fields(vocab)

    @overrides
    def set_target_device(self, device: torch.device) -> None:
        self._device = device


def _category_list(instance: Instance) -> object:
    return instance["categories"].listed if "categories" in instance.fields else None
