"""Parquet, with each value as JSON can hold it."""

import base64
import datetime
import math
from collections.abc import Iterator
from decimal import Decimal
from typing import Any
from uuid import UUID

from span_aste_allennlp.errors import InputError, needing_extra
from span_aste_allennlp.formats.files.entries import Located, free_names
from span_aste_allennlp.formats.files.source import Source
from span_aste_allennlp.formats.texts.columns import Request
from span_aste_allennlp.formats.texts.keys import with_texts
from span_aste_allennlp.records import Record

_SIGNATURE = b"PAR1"


def recognises(source: Source, request: Request) -> bool:
    return source.suffix == ".parquet" or source.first_bytes.startswith(_SIGNATURE + b"\x15")


def read(source: Source, request: Request) -> Iterator[Located]:
    rows = (Located(row, f"{source.name}, row {n}") for n, row in enumerate(_rows(source), 1))
    return with_texts(rows, request.names)


def _rows(source: Source) -> Iterator[Record]:
    with needing_extra("parquet", "reading Parquet"):
        from arro3.io import read_parquet

    data = source.stream.read()
    try:
        if not data[8:].endswith(_SIGNATURE):
            raise ValueError("it does not end as Parquet does")
        for batch in read_parquet(data):
            names = list(free_names(batch.column_names))
            for row in zip(*map(_values, batch.columns), strict=True):
                yield dict(zip(names, row, strict=True))
    except KeyboardInterrupt, SystemExit, GeneratorExit:
        raise
    except BaseException as error:  # arro3 reports some damage as a panic, which is no Exception
        raise InputError(
            f"{source.name} cannot be read as Parquet ({error}); copy or export it again"
        ) from None


def _values(column: Any) -> Iterator[Any]:
    values = column.to_pylist()
    if column.field.metadata_str.get("ARROW:extension:name") == "arrow.uuid":
        values = [value and UUID(bytes=value) for value in values]
    return map(_plain, values)


def _plain(value: Any) -> Any:
    match value:
        case None | str() | int():
            return value
        case float():
            return value if math.isfinite(value) else None
        case dict():
            return {key: _plain(item) for key, item in value.items()}
        case list([tuple(), *_]):  # a map
            return {str(_plain(key)): _plain(item) for key, item in value}
        case list():
            return list(map(_plain, value))
        case datetime.date() | datetime.time():
            return value.isoformat()
        case Decimal():
            return format(value, "f")
        case bytes():
            try:
                return value.decode()  # older writers store strings as bytes
            except UnicodeDecodeError:
                return base64.b64encode(value).decode()
    return str(value)
