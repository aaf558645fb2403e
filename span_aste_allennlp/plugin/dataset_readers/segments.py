"""What the readers of both tasks share: which records to read, and how they are split."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from allennlp.common.file_utils import cached_path
from allennlp.data import DatasetReader, Instance
from allennlp.data.fields import MetadataField

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.formats import Located
from span_aste_allennlp.plugin.configs import refuse_unknown
from span_aste_allennlp.plugin.dataset_readers.fields import SegmentField
from span_aste_allennlp.records import Record, text_of
from span_aste_allennlp.text.leaks import LeakFilter
from span_aste_allennlp.text.segments import Segment, Segmenter

logger = logging.getLogger(__name__)


class TrainingFiles(NamedTuple):
    """Files to learn from, less any record that holds a sentence of the `held_out` files."""

    paths: list[str]
    held_out: list[str]


class Source(NamedTuple):
    """Where an instance came from. The segments of one record share a `key`."""

    segment: Segment
    record: Record | None
    key: int


def as_list(paths: str | list[str] | None) -> list[str]:
    return [] if paths is None else paths if isinstance(paths, list) else [paths]


class SegmentReader(DatasetReader, ABC):
    """An instance is a segment. Every process reads them all; the data loader deals them out."""

    segmenter: Segmenter

    def __init__(
        self, max_instances: int | None = None, serialization_dir: str = "", **unknown: Any
    ) -> None:
        refuse_unknown("dataset_reader", unknown)
        super().__init__(max_instances, True, True, serialization_dir)

    @abstractmethod
    def labelled(self, path: str) -> Iterable[Located]:
        """The checked records of a file."""

    @abstractmethod
    def instances(self, records: Iterable[Record], for_training: bool) -> Iterator[Instance]:
        """An instance for each segment of each record, with its label fields."""

    def unlabelled_instance(self, segment: Segment, record: Record | None, key: int) -> Instance:
        """`record` is the gold that the metric scores."""
        source = MetadataField(Source(segment, record, key))
        return Instance({"segments": SegmentField(segment), "sources": source})

    def _read(self, file_path: Any) -> Iterator[Instance]:
        for_training = isinstance(file_path, TrainingFiles)
        files = file_path if for_training else TrainingFiles(as_list(file_path), [])
        is_empty = True
        for instance in self.instances(self._records(files), for_training):
            is_empty = False
            yield instance
        if is_empty:
            raise InputError(
                f"{', '.join(map(str, files.paths))}: no text is left to read; give a file with "
                "labelled sentences that are not in the dev or test data"
            )

    def _records(self, files: TrainingFiles) -> Iterator[Record]:
        held_out = LeakFilter(
            text_of(record)
            for path in files.held_out
            for record, _ in self.labelled(cached_path(path))
        )
        for path in files.paths:
            leaked = 0
            for record, _ in self.labelled(cached_path(path)):
                if files.held_out and held_out.leaks(text_of(record)):
                    leaked += 1
                else:
                    yield record
            if leaked:
                logger.info("%s: left out %d records that hold dev or test sentences", path, leaked)
