"""The routes."""

import asyncio
import logging
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from fastapi import FastAPI, HTTPException, Request, Response

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.extractor import Extractor
from span_aste_allennlp.formats.files.json_items import to_json
from span_aste_allennlp.records import Record
from span_aste_allennlp.server.batching import Answer, Batcher, QueueFull
from span_aste_allennlp.server.messages import MAX_BODY_BYTES, Query, parse_query, read_body
from span_aste_allennlp.server.page import page, parse_form
from span_aste_allennlp.version import VERSION

_log = logging.getLogger(__name__)
_QUERY_BODY = {
    "required": True,
    "content": {"application/json": {"schema": Query.model_json_schema()}},
}
_RESPONSES: dict[int | str, dict[str, Any]] = {
    200: {"description": "One record for each text, in order"},
    408: {"description": "The body came too slowly"},
    413: {"description": f"The body is over {MAX_BODY_BYTES:,} bytes"},
    422: {"description": "The body is malformed"},
    503: {"description": "The queue is full"},
}


def create_app(extractor: Extractor) -> FastAPI:
    batcher = Batcher(extractor.pipeline)
    app = FastAPI(
        title="Span-ASTE",
        version=VERSION,
        # These two pages load their scripts from other sites.
        docs_url=None,
        redoc_url=None,
        # Its logs hold exceptions' messages, which may quote a text.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )

    @app.post(
        "/extract",
        response_model=list[Record],
        responses=_RESPONSES,
        openapi_extra={"requestBody": _QUERY_BODY},
    )
    async def extract(request: Request) -> Response:
        """Find the targets, opinions and sentiments in each text."""
        with _failures_as_statuses():
            query = parse_query(await read_body(request))
            records = await _unless_hung_up(request, batcher.submit(query))
            return Response(_encoded(to_json(records)), media_type="application/json")

    @app.get("/health")
    async def health() -> dict[str, str]:
        """Answers once the model is loaded."""
        return {"status": "ok"}

    @app.get("/", include_in_schema=False)
    async def empty_page() -> Response:
        return page()

    @app.post("/", include_in_schema=False)
    async def filled_page(request: Request) -> Response:
        with _failures_as_statuses():
            query = parse_form(await read_body(request))
            (record,) = await _unless_hung_up(request, batcher.submit(query))
            return page(query, record)

    return app


async def _unless_hung_up(request: Request, answer: Answer) -> list[Record]:
    # The body has been read, so the next message says that the client has gone.
    hung_up: asyncio.Future[Any] = asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait([answer, hung_up], return_when=asyncio.FIRST_COMPLETED)
        if not answer.done():
            raise HTTPException(499, "the client hung up")
        return answer.result()
    finally:
        hung_up.cancel()
        answer.cancel()


@contextmanager
def _failures_as_statuses() -> Iterator[None]:
    try:
        yield
    except HTTPException:
        raise
    except InputError as error:
        raise HTTPException(422, _encoded(str(error)).decode()) from None
    except QueueFull:
        raise HTTPException(503, "the queue is full; try again", {"Retry-After": "1"}) from None
    except Exception as error:
        # The message is left out, since it may quote a text.
        frames = "".join(traceback.format_tb(error.__traceback__))
        _log.error("a request failed with %s:\n%s", type(error).__name__, frames)
        raise HTTPException(500, "this request failed; the server's log shows where") from None


def _encoded(text: str) -> bytes:
    """Half an emoji becomes the escape that JSON uses for it."""
    return text.encode(errors="backslashreplace")
