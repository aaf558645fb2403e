import asyncio
import json
import threading
from contextlib import asynccontextmanager

import numpy as np
import pytest

from span_aste_allennlp import Extractor
from span_aste_allennlp.pipeline.labelling import Pipeline
from span_aste_allennlp.records import Labels, Triplet
from span_aste_allennlp.server.app import create_app
from span_aste_allennlp.text.segments import Segmenter
from span_aste_allennlp.triplets.decoding import TripletDecoder
from span_aste_allennlp.triplets.task import TripletTask


class FirstAndLast(TripletTask):
    """A model whose target is a sentence's first word, and whose opinion is its last.

    It stops at the word WAIT until it is released, and fails at the word BOOM.
    """

    def __init__(self):
        super().__init__(["positive"], TripletDecoder())
        self.batches = []
        self.stopped, self.released = threading.Event(), threading.Event()

    def split(self, words):
        return [(0,)] * len(words)

    def batch(self, segments):
        return {"word_mask": np.ones((len(segments), max(map(len, segments))))}

    def decode(self, outputs, segments):
        self.batches.append(len(segments))
        words = [word for segment in segments for word in segment.words]
        if "BOOM" in words:
            raise RuntimeError(f"cannot read {words}")
        if "WAIT" in words:
            self.stopped.set()
            assert self.released.wait(30)
        ends = [(segment.offsets[0], segment.offsets[-1]) for segment in segments]
        return [Labels({Triplet(a, z, "positive"): 0.75}, {a: 0.75}, {z: 0.75}) for a, z in ends]


@pytest.fixture
def model():
    model = FirstAndLast()
    yield model
    model.released.set()


@pytest.fixture
def app(model):
    return create_app(Extractor(Pipeline(Segmenter(), model, dict, model, 8)))


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
async def client(app):
    from httpx2 import ASGITransport, AsyncClient

    async with AsyncClient(transport=ASGITransport(app), base_url="http://localhost") as client:
        yield client


@pytest.fixture
def ask(client):
    def send(*texts, **options):
        body = json.dumps({"texts": texts, **options})
        return asyncio.ensure_future(client.post("/extract", content=body))

    return send


@pytest.fixture
def busy(model, ask):
    """Holds the model on a text. What is sent meanwhile has been queued by the end."""

    @asynccontextmanager
    async def holding(text="WAIT"):
        held = ask(text)
        assert await asyncio.to_thread(model.stopped.wait, 30)
        yield
        for _ in range(20):
            await asyncio.sleep(0)
        model.released.set()
        assert (await held).status_code == 200

    return holding
