"""Opens an input file as text, and names the places in it."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.records import Record


class Located(NamedTuple):
    record: Record
    where: str  # such as "train.txt, line 2"


def filled_lines(path: str | Path) -> Iterator[tuple[str, str]]:
    """Each line that is not blank, with its place."""
    try:
        with open(path, encoding="utf-8-sig") as stream:
            for number, line in enumerate(stream, 1):
                if not line.isspace():
                    yield line.rstrip("\n"), f"{path}, line {number}"
    except FileNotFoundError:
        raise InputError(f"{path}: no such file; check the path") from None
    except IsADirectoryError:
        raise InputError(f"{path} is a folder; name a file inside it") from None
