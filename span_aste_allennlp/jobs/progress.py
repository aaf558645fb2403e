"""What a job says on standard error while it runs."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from span_aste_allennlp.formats.files.source import notes


def progress_bar(total: int | None, unit: str, done: int = 0) -> Any:
    from tqdm import tqdm

    seconds_apart = 0.2 if sys.stderr.isatty() else 5
    return tqdm(
        total=total, initial=done, unit=f" {unit}", delay=1, mininterval=seconds_apart, miniters=1
    )


def note_bad_records(bad: int, records: int) -> None:
    if bad:
        notes.warning('%d of %d records were bad; each has an "error" instead', bad, records)


def counted[T](items: Iterable[T], bar: Any) -> Iterator[T]:
    for item in items:
        bar.update()
        yield item


@contextmanager
def without_notes() -> Iterator[None]:
    """For a first reading, whose notes the second would repeat."""
    was_disabled, notes.disabled = notes.disabled, True
    try:
        yield
    finally:
        notes.disabled = was_disabled
