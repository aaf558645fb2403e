"""Output that appears whole or not at all, and never takes the place of an input."""

import io
import os
import secrets
import shutil
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.formats.files.source import STANDARD_STREAM

# Half an emoji cannot be encoded. This writes it as the escape that JSON uses for it.
_SURROGATES = "backslashreplace"
_DESCRIPTOR_FOLDERS = (Path("/dev"), Path("/dev/fd"), Path("/proc/self/fd"))


@contextmanager
def whole_file(path: str | Path | None, inputs: Iterable[str | Path] = ()) -> Iterator[TextIO]:
    """A UTF-8 stream to a file, or to standard output for `None` and `-`."""
    if path is None or str(path) == STANDARD_STREAM:
        _refuse_inputs(_identity(STANDARD_STREAM, sys.stdout), "standard output", inputs)
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", errors=_SURROGATES, newline="")
        yield sys.stdout
        sys.stdout.flush()
        return
    _refuse_inputs(_identity(path, sys.stdout), str(path), inputs)
    if Path(path).is_dir() or str(path).endswith(os.sep):
        raise InputError(f"{path} is a folder; name a file to write inside it")
    with _open(Path(path), "a") if _is_stream(Path(path)) else _replacing(Path(path)) as stream:
        yield stream


@contextmanager
def _replacing(path: Path) -> Iterator[TextIO]:
    target = Path(os.path.realpath(path))  # so that a link goes on pointing at the output
    if not target.parent.is_dir():
        raise InputError(f"{path}: the folder {path.parent} does not exist; create it first")
    if not all(os.access(place, os.W_OK) for place in (target.parent, target) if place.exists()):
        raise InputError(f"{path}: no permission to write here; choose another output")
    partial = target.with_name(f".{target.name[:50]}.{secrets.token_hex(4)}.partial")
    try:
        with _open(partial, "x") as stream:
            with suppress(FileNotFoundError):
                shutil.copymode(target, partial)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def _open(path: Path, mode: str) -> TextIO:
    return io.TextIOWrapper(io.BufferedWriter(io.FileIO(path, mode)), "utf-8", _SURROGATES, "")


def _is_stream(path: Path) -> bool:
    """Devices and pipes cannot be replaced, nor can a file that the shell has open for us."""
    return path.exists() and (not path.is_file() or path.absolute().parent in _DESCRIPTOR_FOLDERS)


def _refuse_inputs(output: object, name: str, inputs: Iterable[str | Path]) -> None:
    if output is not None and output in [_identity(path, sys.stdin) for path in inputs]:
        raise InputError(f"{name} is both an input and the output; write to another file")


def _identity(path: str | Path, standard: TextIO) -> tuple[int, int] | None:
    """What all the names and links of one regular file share."""
    try:
        status = os.fstat(standard.fileno()) if str(path) == STANDARD_STREAM else Path(path).stat()
    except OSError, ValueError:
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None
