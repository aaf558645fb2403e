"""Cuts shards into parts, and extracts from a part. Either step can be run again after a crash."""

import json
from dataclasses import dataclass, field
from itertools import batched
from pathlib import Path

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.formats import read_texts, whole_file, write_jsonl
from span_aste_allennlp.formats.texts.options import TextOptions
from span_aste_allennlp.jobs.extraction import Extract
from span_aste_allennlp.jobs.journal import parse_result
from span_aste_allennlp.records import ErrorRecord
from span_aste_allennlp.scale import parquet
from span_aste_allennlp.scale.paths import FINISHED


@dataclass(frozen=True)
class Parts:
    """The names of the parts sort in input order."""

    folder: Path  # holds the parts as they were read, and their results in a folder of its own
    size: int
    reading: TextOptions = field(default_factory=TextOptions)

    def split(self, shard: Path, number: int) -> list[str]:
        """Check the whole shard and write its parts, unless an earlier run has."""
        listing = self.folder / f"shard-{number:06}.json"
        if not listing.exists():
            _write_json(self._write_parts(shard, number), listing)
        return json.loads(listing.read_bytes())

    def unfinished(self, names: list[str]) -> list[str]:
        """The parts that are left, each with its attempts in earlier runs forgotten."""
        left = [name for name in names if not (self.folder / FINISHED / name).exists()]
        for name in left:
            (self.folder / f"attempts-{name}").unlink(missing_ok=True)
        return left

    def count_attempt(self, name: str) -> int:
        """How often the part has been begun, by any worker, now included."""
        with (self.folder / f"attempts-{name}").open("ab") as tally:
            tally.write(b".")
            return tally.tell()

    def extract(self, name: str, extract: Extract) -> None:
        # A killed worker leaves half a file, so it is written outside the finished folder.
        source, draft = self.folder / name, self.folder / f"draft-{name}"
        if source.suffix == parquet.SUFFIX:
            records = parquet.extract_part(source, draft, extract, self.reading.keep_going)
        else:
            with source.open("rb") as lines:
                records = list(extract(map(parse_result, lines)))
            with whole_file(draft) as stream:
                write_jsonl(records, stream)
        bad = sum(isinstance(record, ErrorRecord) for record in records)
        _write_json([bad, len(records)], self.folder / f"counts-{name}")
        draft.replace(self.folder / FINISHED / name)

    def counts(self, name: str) -> list[int]:
        """The number of bad records in a finished part, and of all its records."""
        return json.loads((self.folder / f"counts-{name}").read_bytes())

    def _write_parts(self, shard: Path, number: int) -> list[str]:
        names: list[str] = []

        def next_path(suffix: str) -> Path:
            names.append(f"part-{number:06}-{len(names):06}{suffix}")
            return self.folder / names[-1]

        if shard.suffix.lower() == parquet.SUFFIX:
            columns = self.reading.text_columns or ()
            if len(columns) > 1:
                raise InputError(
                    f"{shard}: batch keeps a Parquet file's rows as they are, so it takes one "
                    "--text-column; run it once for each column, or use extract"
                )
            column = columns[0] if columns else None
            for table in parquet.read(shard, self.size, column, self.reading.keep_going):
                parquet.write(table, next_path(parquet.SUFFIX))
        else:
            records = (record for record, _ in read_texts(shard, self.reading))
            for part in batched(records, self.size, strict=False):
                with whole_file(next_path(".jsonl")) as stream:
                    write_jsonl(part, stream)
        return names


def _write_json(value: object, path: Path) -> None:
    with whole_file(path) as stream:
        json.dump(value, stream)
