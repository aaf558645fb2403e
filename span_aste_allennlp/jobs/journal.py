"""Results kept on disk as they come, so that a killed extraction loses little."""

import json
import os
import re
from collections import deque
from collections.abc import Generator, Iterable
from contextlib import closing
from itertools import chain
from pathlib import Path

from span_aste_allennlp.formats.files.json_items import to_json
from span_aste_allennlp.formats.files.output import open_text, put_in_place, sync
from span_aste_allennlp.formats.results.writers import write_records
from span_aste_allennlp.jobs.workspace import Workspace
from span_aste_allennlp.records import ErrorRecord, Record


class Journal:
    """JSON Lines, and beside them a line for each checkpoint: the records and bytes so far."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._lines = workspace.files / "records.jsonl"
        self._checkpoints = workspace.files / "checkpoints"
        workspace.files.mkdir(exist_ok=True)
        self._lines.touch()
        self._checkpoints.touch()
        self.done, size = self._rewind_checkpoints()
        os.truncate(self._lines, size)

    def finish(
        self, stretches: Iterable[Iterable[Record]], output: str | Path, output_format: str
    ) -> None:
        """Add the remaining results, with a checkpoint after each stretch, and write the output."""
        draft = self._lines
        with closing(self._added(stretches)) as added:
            if output_format == "jsonl":
                deque(added, maxlen=0)
            else:
                draft = draft.with_name("draft")
                with self._lines.open("rb") as earlier, open_text(draft, "w") as stream:
                    records = chain(map(parse_result, earlier), map(parse_result, added))
                    write_records(records, stream, output_format)
                    sync(stream)
        put_in_place(draft, output)

    def _added(self, stretches: Iterable[Iterable[Record]]) -> Generator[str]:
        with open_text(self._lines, "a") as lines, open_text(self._checkpoints, "a") as checkpoints:
            for stretch in stretches:
                for record in stretch:
                    line = to_json(record) + "\n"
                    lines.write(line)
                    self.done += 1
                    yield line
                sync(lines)
                print(self.done, os.fstat(lines.fileno()).st_size, file=checkpoints, flush=True)
                self._workspace.keep()

    def _rewind_checkpoints(self) -> tuple[int, int]:
        """Go back to the last one that is whole and whose records are there."""
        last, end, written = (0, 0), 0, self._lines.stat().st_size
        for line in self._checkpoints.read_bytes().splitlines(keepends=True):
            numbers = re.fullmatch(rb"(\d+) (\d+)\n", line)
            if not numbers or int(numbers[2]) > written:
                break
            last, end = (int(numbers[1]), int(numbers[2])), end + len(line)
        os.truncate(self._checkpoints, end)
        return last


def parse_result(line: str | bytes) -> Record:
    record = json.loads(line)
    # Every good record has a text, so a lone "error" is ours.
    return ErrorRecord(record) if record.keys() == {"error"} else record
