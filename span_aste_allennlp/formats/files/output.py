"""Output that appears whole or not at all, and never takes the place of an input."""

import errno
import io
import os
import secrets
import shutil
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, TextIO

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.formats.files.source import STANDARD_STREAM

# Half an emoji cannot be encoded. This writes it as the escape that JSON uses for it.
_SURROGATES = "backslashreplace"
_DESCRIPTOR_FOLDERS = (Path("/dev"), Path("/dev/fd"), Path("/proc/self/fd"))
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def whole_file(path: str | Path | None, inputs: Iterable[str | Path] = ()) -> Iterator[TextIO]:
    """A UTF-8 stream to a file, or to standard output for `None` and `-`.

    An input that is a folder, such as an exported model, stands for the files in it.
    """
    check_output(path, inputs)
    if path is None or str(path) == STANDARD_STREAM:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", errors=_SURROGATES, newline="")
        with writing_to("standard output"):
            yield sys.stdout
            sys.stdout.flush()
        return
    with writing_to(path), open_text(path, "a") if is_stream(path) else _replacing(path) as stream:
        yield stream


def check_output(path: str | Path | None, inputs: Iterable[str | Path] = ()) -> None:
    """Refuse an output that is one of the inputs, or that cannot be written."""
    path = STANDARD_STREAM if path is None else path
    name = "standard output" if str(path) == STANDARD_STREAM else path
    identity = _identity(path, sys.stdout)
    if identity and any(_identity(file, sys.stdin) == identity for file in _files_of(inputs)):
        raise InputError(f"{name} is both an input and the output; write to another file")
    if str(path) != STANDARD_STREAM and (Path(path).is_dir() or str(path).endswith((os.sep, "/"))):
        raise InputError(f"{path} is a folder; name a file to write inside it")
    if is_stream(path):
        return
    target = real_path(path)
    if not target.parent.is_dir():
        raise InputError(f"{path}: the folder {Path(path).parent} does not exist; create it first")
    if not all(os.access(place, os.W_OK) for place in (target.parent, target) if place.exists()):
        raise InputError(f"{path}: no permission to write here; choose another output")


def is_stream(path: str | Path) -> bool:
    """Devices and pipes can be neither replaced nor read again, nor can a shell's open files."""
    if str(path) == STANDARD_STREAM:
        return True
    file = Path(path).absolute()
    return file.exists() and (not file.is_file() or file.parent in _DESCRIPTOR_FOLDERS)


def real_path(path: str | Path) -> Path:
    """The file to replace, so that a link goes on pointing at the output."""
    return Path(os.path.realpath(path))


def open_text(path: str | Path, mode: str) -> TextIO:
    return io.TextIOWrapper(io.BufferedWriter(io.FileIO(path, mode)), "utf-8", _SURROGATES, "")


def sync(stream: IO[Any]) -> None:
    """Put what was written on the disk, where it outlasts a power cut."""
    stream.flush()
    os.fsync(stream.fileno())


def put_in_place(draft: Path, path: str | Path) -> None:
    """Make a finished and closed file the output, in one step."""
    with suppress(FileNotFoundError):
        shutil.copymode(path, draft)
    draft.replace(real_path(path))


@contextmanager
def writing_to(name: str | Path) -> Iterator[None]:
    """The system reports a full disk with no file's name, or with a hidden draft's."""
    try:
        yield
    except OSError as error:
        if error.errno in NO_ROOM:
            error.filename = str(name)
        raise


@contextmanager
def _replacing(path: str | Path) -> Iterator[TextIO]:
    target = real_path(path)
    draft = target.with_name(f".{target.name[:50]}.{secrets.token_hex(4)}.partial")
    try:
        with open_text(draft, "x") as stream:
            with suppress(FileNotFoundError):
                shutil.copymode(target, draft)  # a private output's draft is private too
            yield stream
            sync(stream)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _files_of(inputs: Iterable[str | Path]) -> Iterator[str | Path]:
    for path in inputs:
        yield path
        yield from Path(path).glob("*")
        yield from Path(path).glob("*/*")  # an unpacked archive's vocabulary


def _identity(path: str | Path, standard: TextIO) -> tuple[int, int] | None:
    """What all the names and links of one regular file share."""
    try:
        status = os.fstat(standard.fileno()) if str(path) == STANDARD_STREAM else Path(path).stat()
    except OSError, ValueError:
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None
