"""What a request may hold, and the ways in which one is refused."""

import asyncio
import json
from functools import cached_property
from typing import Any

from fastapi import HTTPException, Request
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from starlette.requests import ClientDisconnect

from span_aste_allennlp.errors import InputError, located
from span_aste_allennlp.formats.categories import SHIPPED, read_categories
from span_aste_allennlp.pipeline.options import ExtractionOptions
from span_aste_allennlp.records import Record, text_of

MAX_BODY_BYTES = 1_000_000
UPLOAD_SECONDS = 30
_TEXT_OVERHEAD = 20  # in characters, so that a flood of empty texts also counts
_EXAMPLE: dict[str, Any] = {"texts": ["The soup was cold."]}
_REMEDY = f"send JSON in UTF-8 such as {json.dumps(_EXAMPLE)}"


class Query(BaseModel):
    """Texts to extract from."""

    model_config = ConfigDict(
        strict=True, extra="forbid", json_schema_extra={"examples": [_EXAMPLE]}
    )

    texts: list[str | dict[str, Any] | None] = Field(
        description='Texts, or records with a "text", whose other keys pass through',
        fail_fast=True,
    )
    threshold: float | None = Field(
        default=None, ge=0, le=1, description="The least confidence to keep"
    )
    targets: list[str] | None = Field(
        default=None, max_length=1000, description="Find opinions about these phrases only"
    )
    categories: str | list[str] | None = Field(
        default=None,
        description=f'One of {", ".join(SHIPPED)}, or lines such as "price: cost, bill"',
    )
    explicit_only: bool = Field(
        default=False, description="Give only triplets whose target and opinion are both named"
    )

    @cached_property
    def options(self) -> ExtractionOptions:
        categories = self.categories
        # Any other string would be read as a path on the server.
        if isinstance(categories, str) and categories.lower() not in SHIPPED:
            raise InputError(
                f"categories: give one of {', '.join(SHIPPED)}, or a list of lines such as "
                '["service: staff, waiter", "price"]'
            )
        named = None if categories is None else read_categories(categories)
        return ExtractionOptions(self.threshold, self.targets, named, self.explicit_only)

    @cached_property
    def records(self) -> list[Record]:
        return [item if isinstance(item, dict) else {"text": item} for item in self.texts]

    @cached_property
    def size(self) -> int:
        """The work that it asks for, in characters. A record without a text raises."""
        size = _TEXT_OVERHEAD + sum(map(len, self.targets or ()))
        size += sum(len(str(category)) for category in self.options.categories or ())
        for index, record in enumerate(self.records):
            with located(f"texts.{index}"):
                size += _TEXT_OVERHEAD + len(text_of(record))
        return size


def parse_query(body: bytes) -> Query:
    try:
        # Pydantic's own parser refuses half an emoji, which cut-off reviews often end in.
        value = json.loads(body)
    except ValueError, RecursionError:
        raise InputError(f"the body is not valid JSON; {_REMEDY}") from None
    try:
        return Query.model_validate(value)
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        place = ".".join(map(str, first["loc"][:2])) or "the body"
        raise InputError(f"{place:.60}: {first['msg']}; {_REMEDY}") from None


async def read_body(request: Request) -> bytes:
    """Gives up on a body that is too large or too slow, whatever its headers promise."""
    body = bytearray()
    declared = int(request.headers.get("content-length", 0))
    try:
        _check_size(declared)
        async with asyncio.timeout(UPLOAD_SECONDS):
            async for chunk in request.stream():
                body += chunk
                _check_size(len(body))
    except TimeoutError, ClientDisconnect:
        cause = f"the body did not arrive within {UPLOAD_SECONDS} seconds; send it again"
        raise HTTPException(408, cause, {"Connection": "close"}) from None
    return bytes(body)


def _check_size(size: int) -> None:
    if size > MAX_BODY_BYTES:
        raise HTTPException(
            413, f"the body is over {MAX_BODY_BYTES:,} bytes; split it into several requests"
        )
