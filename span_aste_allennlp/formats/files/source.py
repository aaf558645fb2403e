"""Opens an input, from a path or standard input, and reads it as numbered lines."""

import codecs
import io
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import cast

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.formats.files import compressed
from span_aste_allennlp.formats.files.encoding import encoding_of

STANDARD_STREAM = "-"
HEAD_LINES = 40
notes = logging.getLogger(__package__)

_PIPE_BYTES = 1 << 16
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# Bad bytes are let through as a lone surrogate, so that the message can give their line.
_UNDECODED = "\udcff"
codecs.register_error(__name__, lambda error: (_UNDECODED, cast(UnicodeDecodeError, error).end))


class Source:
    """An open input. Its first lines can be looked at before the whole is read, once."""

    def __init__(self, stream: io.BufferedReader, name: str, encoding: str | None = None) -> None:
        self.stream = compressed.unpacked(stream, name)
        self.name = name
        path = Path(name.lower())
        self.suffix = Path(path.stem).suffix if path.suffix in compressed.SUFFIXES else path.suffix
        self.first_bytes = self.stream.peek()[:1024]
        self._unread = self._decode(encoding)

    @property
    def is_workbook(self) -> bool:
        return self.first_bytes.startswith(_WORKBOOK_SIGNATURES)

    @cached_property
    def head(self) -> list[str]:
        """The lines that show the format: up to the first filled one, and some after it."""
        head = []
        for line in self._unread:
            head.append(line)
            if not line.isspace():
                return head + list(islice(self._unread, HEAD_LINES))
        raise InputError(f"{self.name} is empty; check that it was saved or exported whole")

    @property
    def filled_head(self) -> list[str]:
        return [line.strip() for line in self.head if not line.isspace()]

    def lines(self) -> Iterator[str]:
        """Every line, with its line end."""
        return chain(self.head, self._unread)

    def filled_lines(self) -> Iterator[tuple[str, str]]:
        """Each line that is not blank, without its line end, and its place."""
        for number, line in enumerate(self.lines(), 1):
            if not line.isspace():
                yield line.rstrip("\r\n"), self.place(number)

    def place(self, line_number: int) -> str:
        return f"{self.name}, line {line_number}"

    def _decode(self, encoding: str | None) -> Iterator[str]:
        encoding = encoding or encoding_of(self.stream, self.name)
        self._text = io.TextIOWrapper(self.stream, encoding, __name__, newline="")
        number = 0
        try:
            for number, line in enumerate(self._text, 1):
                if not line.isascii() and _UNDECODED in line:
                    before = line[: line.index(_UNDECODED)][-30:]
                    raise self._not_text(number, encoding, f" after {before!r}" if before else "")
                # Files that were joined keep their byte-order marks.
                if line := line.removeprefix("\ufeff"):
                    yield line
        except UnicodeError:
            raise self._not_text(number + 1, encoding) from None

    def _not_text(self, line_number: int, encoding: str, position: str = "") -> InputError:
        return InputError(
            f"{self.place(line_number)}: this is not {encoding} text{position}; correct the line "
            "and save the file as UTF-8, or, for texts in another encoding, give --encoding"
        )


@contextmanager
def open_source(path: str | Path, encoding: str | None = None) -> Iterator[Source]:
    """Open a local file, or standard input for `-`."""
    if str(path) == STANDARD_STREAM:
        with open(sys.stdin.fileno(), "rb", _PIPE_BYTES, closefd=False) as stream:
            yield Source(cast(io.BufferedReader, stream), "standard input", encoding)
        return
    if Path(path).is_dir():
        raise InputError(f"{path} is a folder; name a file inside it")
    if not Path(path).exists():
        raise InputError(f"{path}: no such file; check the path and the folder you are in")
    with Path(path).open("rb") as stream:
        yield Source(stream, str(path), encoding)
