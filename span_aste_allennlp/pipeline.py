"""Records to labels: split, batch by length, run a network, decode. Any back end will do."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from span_aste_allennlp.decoding import about
from span_aste_allennlp.records import ErrorRecord, Labels, Record
from span_aste_allennlp.tasks import Task
from span_aste_allennlp.text.pieces import Arrays, Pieces, PieceSplitter
from span_aste_allennlp.text.segments import Segment, Segmenter
from span_aste_allennlp.text.terms import Terms

# Input is sorted by length this many batches at a time, which bounds memory.
_BATCHES_AHEAD = 24
_RECORD_COST = 4  # so that a run of empty records also ends a group


@dataclass
class _Job:
    labels: Labels  # of the whole record
    segment: Segment
    pieces: Pieces
    size: int
    wanted: list[tuple[int, int]]


@dataclass
class Pipeline:
    segmenter: Segmenter
    splitter: PieceSplitter
    network: Callable[[Arrays], Arrays]
    task: Task
    max_span_width: int
    batch_pieces: int = 1024
    batch_size: int | None = None

    def label(
        self, records: Iterable[Record], terms: Terms | None = None
    ) -> Iterator[tuple[Record, Labels]]:
        """Each record with what the model finds in it, lazily and in order."""
        group: list[tuple[Record, Labels]] = []
        jobs: list[_Job] = []
        size = 0
        for record in records:
            group.append((record, Labels()))
            new_jobs = list(self._jobs(*group[-1], terms))
            jobs += new_jobs
            size += _RECORD_COST + sum(job.size for job in new_jobs)
            if size >= _BATCHES_AHEAD * self.batch_pieces:
                self._run(jobs)
                yield from group
                group, jobs, size = [], [], 0
        self._run(jobs)
        yield from group

    def _jobs(self, record: Record, labels: Labels, terms: Terms | None) -> Iterator[_Job]:
        if isinstance(record, ErrorRecord):
            return
        for segment in self.segmenter.split(record):
            wanted = [] if terms is None else terms.find(segment.words)
            if wanted or terms is None:
                pieces = self.splitter.split(segment.words)
                yield _Job(labels, segment, pieces, sum(map(len, pieces)) + 2, wanted)

    def _run(self, jobs: list[_Job]) -> None:
        for batch in self._batches(jobs):
            inputs = self.splitter.batch([job.pieces for job in batch])
            inputs["wanted"] = np.zeros((*inputs["word_mask"].shape, self.max_span_width), bool)
            for row, job in enumerate(batch):
                for first, last in job.wanted:
                    inputs["wanted"][row, first, last - first] = True
            found = self.task.decode(self.network(inputs), [job.segment for job in batch])
            for job, labels in zip(batch, found, strict=True):
                wanted = [job.segment.characters(*words) for words in job.wanted]
                job.labels.update(about(labels, wanted) if wanted else labels)

    def _batches(self, jobs: list[_Job]) -> Iterator[Sequence[_Job]]:
        batch: list[_Job] = []
        for job in sorted(jobs, key=lambda job: job.size):
            is_full = (len(batch) + 1) * job.size > self.batch_pieces
            if batch and (is_full or len(batch) == self.batch_size):
                yield batch
                batch = []
            batch.append(job)
        if batch:
            yield batch
