"""Runs concurrent requests through the model together, without letting one hold up the rest."""

import asyncio
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from span_aste_allennlp.extractor import Extractor
from span_aste_allennlp.records import Record
from span_aste_allennlp.server.messages import Query

# In characters, as `Query.size` counts them.
BATCH_SIZE = 4_000
SHORT_QUEUE_SIZE = 200_000
LONG_QUEUE_SIZE = 4_000_000

_Outcome = list[Record] | Exception


class QueueFull(Exception):
    pass


class Batcher:
    """Requests larger than a batch have their own queue and thread, so short ones pass them."""

    def __init__(self, extractor: Extractor) -> None:
        pipeline = extractor.pipeline
        threads = max(pipeline.workers, 1)
        self._short = _Lane(Extractor(replace(pipeline, workers=0)), threads, SHORT_QUEUE_SIZE)
        self._long = _Lane(Extractor(replace(pipeline, workers=threads - 1)), 1, LONG_QUEUE_SIZE)

    async def extract(self, query: Query) -> list[Record]:
        return await (self._short if query.size <= BATCH_SIZE else self._long).submit(query)


class _Waiting(NamedTuple):
    query: Query
    answer: asyncio.Future[list[Record]]


class _Lane:
    """A free thread takes whatever is waiting, so a lone request never waits for company."""

    def __init__(self, extractor: Extractor, threads: int, capacity: int) -> None:
        self._extractor = extractor
        self._pool = ThreadPoolExecutor(threads)
        self._threads = threads
        self._running: set[asyncio.Task[None]] = set()
        self._waiting: deque[_Waiting] = deque()
        self._room = capacity
        self._unanswered = 0

    def submit(self, query: Query) -> asyncio.Future[list[Record]]:
        if self._waiting and query.size > self._room:
            raise QueueFull
        self._room -= query.size
        self._unanswered += 1
        self._waiting.append(_Waiting(query, asyncio.get_running_loop().create_future()))
        if len(self._running) < self._threads:
            self._running.add(asyncio.create_task(self._drain()))
        return self._waiting[-1].answer

    async def _drain(self) -> None:
        loop = asyncio.get_running_loop()
        try:
            while batch := self._next_batch():
                queries = [waiting.query for waiting in batch]
                outcomes = await loop.run_in_executor(self._pool, self._run, queries)
                self._unanswered -= len(batch)
                for (_, answer), outcome in zip(batch, outcomes, strict=True):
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
        while self._waiting and len(batch) < self._unanswered / self._threads:
            query = self._waiting[0].query
            size += query.size
            if batch and (size > BATCH_SIZE or not _same_options(query, batch[0].query)):
                break
            self._room += query.size
            batch.append(self._waiting.popleft())
        return batch

    def _run(self, queries: list[Query]) -> list[_Outcome]:
        texts = [text for query in queries for text in query.texts]
        try:
            records = self._extractor.extract(
                texts, threshold=queries[0].threshold, targets=queries[0].targets
            )
            return [list(islice(records, len(query.texts))) for query in queries]
        except Exception as error:
            if len(queries) == 1:
                return [error]
        # One by one, only the request at fault fails.
        return [self._run([query])[0] for query in queries]


def _same_options(first: Query, second: Query) -> bool:
    return (first.threshold, first.targets) == (second.threshold, second.targets)
