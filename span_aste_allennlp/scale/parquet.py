"""Parquet shards. Their columns stay in Arrow, so that each keeps its type and values."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.formats.files.entries import Located, free_name, parse_each, stop_at_failure
from span_aste_allennlp.formats.files.output import sync
from span_aste_allennlp.jobs.extraction import Extract
from span_aste_allennlp.records import ErrorRecord, Record, text_of

SUFFIX = ".parquet"

_TEXT_KEYS = ("text", "sentence", "tokens")
_SPAN = [("text", pa.string()), ("start", pa.int64()), ("end", pa.int64())]
_CONFIDENCE = ("confidence", pa.float64())
_MENTIONS = pa.list_(pa.struct([*_SPAN, _CONFIDENCE]))
_TRIPLET = [
    ("target", pa.struct(_SPAN)),
    ("opinion", pa.struct(_SPAN)),
    ("sentiment", pa.string()),
    ("category", pa.string()),
    ("sentence", pa.struct(_SPAN[1:])),
    _CONFIDENCE,
]
# Declared, since a part in which nothing is found must have the same schema as the others.
_RESULT_TYPES = {
    "triplets": pa.list_(pa.struct(_TRIPLET)),
    "targets": _MENTIONS,
    "opinions": _MENTIONS,
    "target_words": pa.list_(pa.string()),
    "error": pa.string(),
}


def read(path: Path, size: int, text_column: str | None, keep_going: bool) -> Iterator[pa.Table]:
    """Checked tables of `size` rows. With `keep_going` each has an `error` column."""
    try:
        with pq.ParquetFile(path) as shard:
            names = _names(path, shard.schema_arrow.names, text_column)
            first_row = 1
            for batch in shard.iter_batches(size):
                table = pa.table(batch).rename_columns(names).replace_schema_metadata()
                entries = _checked(table, path, first_row)
                entries = entries if keep_going else stop_at_failure(entries)
                errors = [record.get("error") for record, _ in entries]
                yield _with_result(table, "error", errors) if keep_going else table
                first_row += len(table)
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise InputError(
            f"{path}: cannot be read as Parquet ({error}); copy or export it again"
        ) from None


def write(table: pa.Table, path: Path) -> None:
    with path.open("wb") as stream:
        pq.write_table(table, stream)
        sync(stream)


def extract_part(source: Path, output: Path, extract: Extract, keep_going: bool) -> list[Record]:
    with pq.ParquetFile(source) as part:
        table = part.read()
    errors = table["error"].to_pylist() if keep_going else [None] * len(table)
    rows = zip(_texts(table), errors, strict=True)
    records = list(extract(ErrorRecord(error=error) if error else text for text, error in rows))
    for key in next(extract([{"text": ""}])):  # the keys that this model writes
        if key in _RESULT_TYPES:
            table = _with_result(table, key, [record.get(key) for record in records])
    write(table, output)
    return records


def _names(path: Path, names: list[str], text_column: str | None) -> list[str]:
    """As in other formats, the chosen column becomes `text`."""
    if set(names).isdisjoint([text_column] if text_column else _TEXT_KEYS):
        raise InputError(
            f"{path}: found no {text_column or 'text'!r} column among {names!r:.200}; "
            "name the text column with --text-column"
        )
    changes = {"text": free_name("text", names), text_column: "text"} if text_column else {}
    return [changes.get(name, name) for name in names]


def _texts(table: pa.Table) -> list[Record]:
    return table.select([key for key in _TEXT_KEYS if key in table.column_names]).to_pylist()


def _checked(table: pa.Table, path: Path, first_row: int) -> Iterator[Located]:
    rows = ((row, f"{path}, row {number}") for number, row in enumerate(_texts(table), first_row))
    return parse_each(rows, lambda row: {"text": text_of(row)})


def _with_result(table: pa.Table, key: str, values: list[object]) -> pa.Table:
    """A user's column of the same name is moved aside."""
    taken = table.column_names
    table = table.rename_columns([free_name(key, taken) if name == key else name for name in taken])
    return table.append_column(key, pa.array(values, _RESULT_TYPES[key]))
