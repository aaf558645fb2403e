"""Runs concurrent requests through the model together, without letting one hold up the rest."""

import asyncio
from collections import OrderedDict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice, takewhile
from typing import NamedTuple

from span_aste_allennlp.pipeline.labelling import Pipeline
from span_aste_allennlp.records import Record
from span_aste_allennlp.server.messages import Query

# In characters, as `Query.size` counts them.
BATCH_SIZE = 4_000
SHORT_QUEUE_SIZE = 200_000
LONG_QUEUE_SIZE = 4_000_000

type Answer = asyncio.Future[list[Record]]
_Outcome = list[Record] | Exception


class QueueFull(Exception):
    pass


class Batcher:
    """Requests larger than a batch have their own queue and thread, so short ones pass them."""

    def __init__(self, pipeline: Pipeline) -> None:
        threads = max(pipeline.workers, 1)
        self._short = _Lane(replace(pipeline, workers=0), threads, SHORT_QUEUE_SIZE)
        self._long = _Lane(replace(pipeline, workers=threads - 1), 1, LONG_QUEUE_SIZE)

    def submit(self, query: Query) -> Answer:
        """Cancelling the answer drops the work."""
        return (self._short if query.size <= BATCH_SIZE else self._long).submit(query)


class _Waiting(NamedTuple):
    answer: Answer
    query: Query


class _Lane:
    """A free thread takes whatever is waiting, so a lone request never waits for company."""

    def __init__(self, pipeline: Pipeline, threads: int, capacity: int) -> None:
        self._pipeline = pipeline
        self._pool = ThreadPoolExecutor(threads)
        self._threads = threads
        self._running: set[asyncio.Task[None]] = set()
        self._waiting: OrderedDict[Answer, Query] = OrderedDict()
        self._room = capacity
        self._under_way = 0

    def submit(self, query: Query) -> Answer:
        if self._waiting and query.size > self._room:
            raise QueueFull
        answer: Answer = asyncio.get_running_loop().create_future()
        self._room -= query.size
        self._waiting[answer] = query
        answer.add_done_callback(self._leave_queue)
        if len(self._running) < self._threads:
            self._running.add(asyncio.create_task(self._drain()))
        return answer

    def _leave_queue(self, answer: Answer) -> None:
        if answer in self._waiting:
            self._room += self._waiting.pop(answer).size

    async def _drain(self) -> None:
        loop = asyncio.get_running_loop()
        try:
            while batch := self._next_batch():
                self._under_way += len(batch)
                outcomes = await loop.run_in_executor(self._pool, self._run, batch)
                self._under_way -= len(batch)
                for (answer, _), outcome in zip(batch, outcomes, strict=True):
                    if answer.cancelled():
                        continue
                    if isinstance(outcome, Exception):
                        answer.set_exception(outcome)
                    else:
                        answer.set_result(outcome)
        finally:
            # Not in a done-callback: a request that came before it ran would never be taken.
            self._running.discard(asyncio.current_task())

    def _next_batch(self) -> list[_Waiting]:
        batch: list[_Waiting] = []
        size = 0
        # A thread that took more than its share would leave the others idle.
        share = (len(self._waiting) + self._under_way) / self._threads
        while self._waiting and len(batch) < share:
            answer, query = next(iter(self._waiting.items()))
            size += query.size
            if batch and (size > BATCH_SIZE or query.options != batch[0].query.options):
                break
            self._leave_queue(answer)
            batch.append(_Waiting(answer, query))
        return batch

    def _run(self, batch: list[_Waiting]) -> list[_Outcome]:
        records = (record for _, query in batch for record in query.records)
        try:
            results = takewhile(
                lambda _: not all(answer.cancelled() for answer, _ in batch),
                self._pipeline.extract(records, batch[0].query.options),
            )
            return [list(islice(results, len(query.records))) for _, query in batch]
        except Exception as error:
            if len(batch) == 1:
                return [error]
        # One by one, only the request at fault fails.
        return [self._run([waiting])[0] for waiting in batch]
