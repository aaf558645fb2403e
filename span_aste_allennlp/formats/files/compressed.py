"""A compressed file is read as the file inside it."""

import io
from importlib import import_module
from typing import Any

from span_aste_allennlp.errors import InputError

SUFFIXES = (".gz", ".bz2", ".xz", ".zst")
_MODULES = {
    b"\x1f\x8b\x08": "gzip",
    **{b"BZh%d1AY&SY" % level: "bz2" for level in range(1, 10)},
    b"\xfd7zXZ\x00": "lzma",
    b"\x28\xb5\x2f\xfd": "zstd",
}
_BUFFER_BYTES = 1 << 16


def unpacked(stream: io.BufferedReader, name: str) -> io.BufferedReader:
    start = stream.peek()
    for signature, module in _MODULES.items():
        if start.startswith(signature):
            inside = import_module(f"compression.{module}").open(stream)
            return io.BufferedReader(_Unpacked(inside, name, stream.seekable()), _BUFFER_BYTES)
    return stream


class _Unpacked(io.RawIOBase):
    """Reports damage as bad input, and does not claim, as gzip does, that a pipe can rewind."""

    def __init__(self, inside: io.BufferedIOBase, name: str, can_seek: bool) -> None:
        self._inside, self._name, self._can_seek = inside, name, can_seek

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return self._can_seek

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return self._inside.seek(offset, whence)

    def readinto(self, buffer: Any) -> int:
        try:
            return self._inside.readinto(buffer)
        except Exception as error:  # each decompressor has errors of its own, with no common base
            raise InputError(
                f"{self._name} is damaged or cut short ({error}); copy or download it again"
            ) from None
