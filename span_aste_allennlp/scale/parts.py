"""Cuts shards into parts, and extracts from a part. Either step can be run again after a crash."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from more_itertools import ichunked

from span_aste_allennlp.formats import read_texts, whole_file, write_jsonl
from span_aste_allennlp.formats.texts.options import TextOptions
from span_aste_allennlp.jobs.extraction import Extract
from span_aste_allennlp.records import ErrorRecord, Record
from span_aste_allennlp.scale import parquet


@dataclass(frozen=True)
class Parts:
    """The names of the parts sort in input order."""

    waiting: Path  # the folder of parts as they were read
    finished: Path
    size: int
    reading: TextOptions = field(default_factory=TextOptions)

    def split(self, shard: Path, number: int) -> list[str]:
        """Check the whole shard, and write its parts."""
        names: list[str] = []

        def next_path(suffix: str) -> Path:
            names.append(f"part-{number:06}-{len(names):06}{suffix}")
            return self.waiting / names[-1]

        if shard.suffix.lower() == parquet.SUFFIX:
            column = self.reading.text_columns[-1] if self.reading.text_columns else None
            for table in parquet.read(shard, self.size, column, self.reading.keep_going):
                parquet.write(table, next_path(parquet.SUFFIX))
        else:
            entries = read_texts(shard, self.reading)
            for records in ichunked((record for record, _ in entries), self.size):
                with whole_file(next_path(".jsonl")) as stream:
                    write_jsonl(records, stream)
        return names

    def count_attempt(self, name: str) -> int:
        """How often the part has been begun, by any worker, now included."""
        with (self.waiting / f"attempts-{name}").open("ab") as tally:
            tally.write(b".")
            return tally.tell()

    def extract(self, name: str, extract: Extract) -> tuple[int, int]:
        """Write a part's results. Gives the number of records, and of the bad ones among them."""
        # A killed worker leaves half a file, so it is written outside the finished folder.
        source, draft = self.waiting / name, self.waiting / f"draft-{name}"
        if source.suffix == parquet.SUFFIX:
            records = parquet.extract_part(source, draft, extract, self.reading.keep_going)
        else:
            records = list(extract(_read_part(source)))
            with whole_file(draft) as stream:
                write_jsonl(records, stream)
        draft.replace(self.finished / name)
        return len(records), sum(isinstance(record, ErrorRecord) for record in records)


def _read_part(path: Path) -> Iterator[Record]:
    with path.open("rb") as lines:
        for record in map(json.loads, lines):
            # Every good record has a text, so a lone "error" is ours.
            yield ErrorRecord(record) if record.keys() == {"error"} else record
