"""Opens an input, from a path or standard input, and reads it as numbered lines."""

import io
import logging
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import cast

from span_aste_allennlp.errors import InputError

STANDARD_STREAM = "-"
HEAD_LINES = 40
notes = logging.getLogger(__package__)

# With more code pages to choose from, short Western texts are mistaken for Polish or Russian.
_GUESSES = {"cp1252": "Windows-1252", "utf-16-le": "UTF-16", "utf-16-be": "UTF-16"}
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-32", *_GUESSES)
_SAMPLE_LINES = 200
_PIPE_BYTES = 1 << 16
_UNDECODED = re.compile("[\udc80-\udcff]")
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class Source:
    """An open input. Its first lines can be looked at before the whole is read, once."""

    def __init__(self, stream: io.BufferedReader, name: str) -> None:
        self.stream = stream
        self.name = name
        self.suffix = Path(name).suffix.lower()
        self._unread = self._decode()

    @property
    def is_workbook(self) -> bool:
        return self.stream.peek(4).startswith(_WORKBOOK_SIGNATURES)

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

    def _decode(self) -> Iterator[str]:
        import chardet

        sample = self._sample()
        detected = chardet.detect(
            sample,
            max_bytes=len(sample) + 1,
            include_encodings=_ENCODINGS,
            no_match_encoding="utf-8",
            compat_names=False,
        )["encoding"]
        encoding = "utf-8" if detected in ("ascii", None) else str(detected)
        if encoding in _GUESSES:
            notes.warning(
                "%s is read as %s; if its letters come out wrong, save it as UTF-8",
                self.name,
                _GUESSES[encoding],
            )
        # Bad bytes are let through as surrogates, so that the message can give their line.
        self._text = io.TextIOWrapper(self.stream, encoding, "surrogateescape", newline="")
        number = 0
        try:
            for number, line in enumerate(self._text, 1):
                if not line.isascii() and _UNDECODED.search(line):
                    raise self._not_text(self.place(number), encoding)
                # Files that were joined keep their byte-order marks.
                if line := line.removeprefix("\ufeff"):
                    yield line
        except UnicodeError:
            raise self._not_text(self.place(number + 1), encoding) from None

    def _sample(self) -> bytes:
        """The first line and those beyond ASCII, which may come much later."""
        if not self.stream.seekable():
            # What has come through a pipe so far may end in the middle of a character.
            return self.stream.peek().rstrip(bytes(range(128, 256)))
        position = self.stream.tell()
        start = self.stream.readline()
        later = islice((line for line in self.stream if not line.isascii()), _SAMPLE_LINES)
        sample = start + b"".join(later)
        self.stream.seek(position)
        return sample

    @staticmethod
    def _not_text(where: str, encoding: str) -> InputError:
        return InputError(
            f"{where}: this is not {encoding} text; unpack the file if it is compressed, "
            "or save it as UTF-8"
        )


@contextmanager
def open_source(path: str | Path) -> Iterator[Source]:
    """Open a local file, or standard input for `-`."""
    if str(path) == STANDARD_STREAM:
        with open(sys.stdin.fileno(), "rb", _PIPE_BYTES, closefd=False) as stream:
            yield Source(cast(io.BufferedReader, stream), "standard input")
        return
    if Path(path).is_dir():
        raise InputError(f"{path} is a folder; name a file inside it")
    if not Path(path).exists():
        raise InputError(f"{path}: no such file; check the path and the folder you are in")
    with Path(path).open("rb") as stream:
        yield Source(stream, str(path))
