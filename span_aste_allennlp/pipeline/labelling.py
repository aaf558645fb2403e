"""Records to labels: split, batch by length, run a network, decode. Any back end will do."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from itertools import chain, repeat
from typing import Any

import numpy as np

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.pipeline.options import ExtractionOptions
from span_aste_allennlp.pipeline.own_keys import with_own_keys_aside
from span_aste_allennlp.pipeline.task import Task
from span_aste_allennlp.records import ErrorRecord, Labels, Record
from span_aste_allennlp.text.pieces import Arrays, Pieces, PieceSplitter
from span_aste_allennlp.text.segments import Segment, Segmenter
from span_aste_allennlp.text.terms import Terms
from span_aste_allennlp.triplets.categories import Category, EncodedCategories, line_words
from span_aste_allennlp.triplets.decoding import about
from span_aste_allennlp.triplets.task import TripletTask

# Input is sorted by length this many batches at a time, which bounds memory. The first groups are
# smaller, so that the first result comes at once.
_FIRST_GROUPS, _LATER_GROUPS = (4, 16), 64
_DEFAULTS = ExtractionOptions()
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
    workers: int = 0  # threads that run the network; with none, the caller's does
    # A server is asked for the same list again and again.
    _last_list: tuple[Any, Any] = field(default=(None, None), init=False, repr=False)

    def extract(
        self, records: Iterable[Record], options: ExtractionOptions = _DEFAULTS
    ) -> Iterator[Record]:
        """Each record with the model's findings written into it, lazily and in order."""
        pipeline, terms, threshold = self.asked(options), None, options.threshold
        if options.targets is not None:
            phrases = [options.targets] if isinstance(options.targets, str) else options.targets
            terms = Terms(phrases, self.max_span_width)
        return (
            record
            if isinstance(record, ErrorRecord)
            else self.task.annotate(
                with_own_keys_aside(record), labels.at_least(threshold) if threshold else labels
            )
            for record, labels in pipeline.label(records, terms)
        )

    def asked(self, options: ExtractionOptions) -> Pipeline:
        """A copy whose task decodes as the options say."""
        if not isinstance(self.task, TripletTask):
            if options.targets is not None or options.categories or options.explicit_only:
                raise InputError("targets, categories and explicit-only need a triplet model")
            return self
        listed = options.categories and self._encoded(options.categories)
        task = self.task.asked(options.threshold, options.explicit_only, listed or None)
        return replace(self, task=task)

    def label(
        self, records: Iterable[Record], terms: Terms | None = None
    ) -> Iterator[tuple[Record, Labels]]:
        """Each record with what the model finds in it, lazily and in order."""
        pool = ThreadPoolExecutor(self.workers) if self.workers else None
        try:
            earlier: Iterable[tuple[Record, Labels]] = ()
            for group, jobs in self._groups(records, terms):
                # Workers start on this group before the earlier one is decoded and written.
                batches = list(self._batches(jobs))
                outputs = (pool.map if pool else map)(
                    self._run, batches, map(self._inputs, batches)
                )
                yield from earlier
                earlier = self._decoded(group, chain.from_iterable(outputs))
            yield from earlier
        finally:
            if pool is not None:
                pool.shutdown(cancel_futures=True)

    def example(self, texts: Iterable[str]) -> Arrays:
        """The network's input for these texts as one batch."""
        return self._inputs(
            [job for text in texts for job in self._jobs({"text": text}, Labels(), None)]
        )

    def _encoded(self, categories: tuple[Category, ...]) -> EncodedCategories:
        known, encoded = self._last_list
        if known != categories:
            lines = []
            for category in categories:
                pieces = self.splitter.split(line_words(category))
                outputs = self.network(self._arrays([pieces]))
                if "word_vectors" not in outputs:
                    raise InputError(
                        "this model cannot sort into a list of categories; use the ready model, "
                        "or one trained with the category head `matcher`"
                    )
                lines.append(outputs)
            encoded = EncodedCategories(categories, lines)
            self._last_list = categories, encoded
        return encoded

    def _groups(
        self, records: Iterable[Record], terms: Terms | None
    ) -> Iterator[tuple[list[tuple[Record, Labels]], list[_Job]]]:
        group: list[tuple[Record, Labels]] = []
        jobs: list[_Job] = []
        limits = chain(_FIRST_GROUPS, repeat(_LATER_GROUPS))
        size, limit = 0, next(limits)
        for record in records:
            group.append((record, Labels()))
            new_jobs = list(self._jobs(*group[-1], terms))
            jobs += new_jobs
            size += _RECORD_COST + sum(job.size for job in new_jobs)
            if size >= limit * self.batch_pieces:
                yield group, jobs
                group, jobs, size, limit = [], [], 0, next(limits)
        yield group, jobs

    def _jobs(self, record: Record, labels: Labels, terms: Terms | None) -> Iterator[_Job]:
        if isinstance(record, ErrorRecord):
            return
        for segment in self.segmenter.split(record):
            wanted = [] if terms is None else terms.find(segment.words)
            if wanted or terms is None:
                pieces = self.splitter.split(segment.words)
                yield _Job(labels, segment, pieces, sum(map(len, pieces)) + 2, wanted)

    def _run(self, batch: Sequence[_Job], inputs: Arrays) -> list[tuple[Sequence[_Job], Arrays]]:
        """The batch with its outputs, in smaller parts if the whole does not fit in memory."""
        try:
            return [(batch, self.network(inputs))]
        except MemoryError:
            if len(batch) == 1:
                raise OSError("one sentence does not fit in memory; use another device") from None
        # Outside the handler, whose traceback would hold on to the failed batch's tensors.
        halves = batch[: len(batch) // 2], batch[len(batch) // 2 :]
        return [part for half in halves for part in self._run(half, self._inputs(half))]

    def _arrays(self, rows: Sequence[Pieces]) -> Arrays:
        inputs = self.splitter.batch(rows)
        inputs["wanted"] = np.zeros((*inputs["word_mask"].shape, self.max_span_width), bool)
        convention = self.task.convention if isinstance(self.task, TripletTask) else 0
        return inputs | {"conventions": np.full(len(rows), convention, np.int64)}

    def _inputs(self, batch: Sequence[_Job]) -> Arrays:
        inputs = self._arrays([job.pieces for job in batch])
        for row, job in enumerate(batch):
            for first, last in job.wanted:
                inputs["wanted"][row, first, last - first] = True
        return inputs

    def _decoded(
        self,
        group: list[tuple[Record, Labels]],
        outputs: Iterable[tuple[Sequence[_Job], Arrays]],
    ) -> Iterator[tuple[Record, Labels]]:
        for batch, output in outputs:
            found = self.task.decode(output, [job.segment for job in batch])
            for job, labels in zip(batch, found, strict=True):
                wanted = [job.segment.characters(*words) for words in job.wanted]
                job.labels.update(about(labels, wanted) if wanted else labels)
        yield from group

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
