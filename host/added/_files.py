"""Added to AllenNLP by span_aste_allennlp: the little that it needs of `cached_path`.

That package pins an old huggingface_hub and brings two cloud SDKs with it.
"""

import hashlib
import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any
from urllib.parse import urlparse

import filelock
import torch.hub
from allennlp import _archive_guard

PathOrStr = str | os.PathLike[str]


def is_url_or_existing_file(location: PathOrStr | None) -> bool:
    return location is not None and (_is_url(location) or Path(location).expanduser().exists())


def cached_path(location: PathOrStr, cache_dir: PathOrStr, **_: bool) -> Path:
    """A local path as it is, or a web address downloaded once."""
    _archive_guard.check_read(str(location))
    if not _is_url(location):
        path = Path(location).expanduser()
        if not path.exists():
            raise FileNotFoundError(f"{location}: no such file; check the path")
        return path
    url = str(location)
    path = Path(cache_dir, hashlib.sha256(url.encode()).hexdigest()[:16], Path(url).name)
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            torch.hub.download_url_to_file(url, str(path))
        except OSError as error:
            raise FileNotFoundError(
                f"{url} can't be fetched ({error}); check the connection, or download the file "
                "yourself and give its path"
            ) from None
    return path


def file_lock(path: str, read_only_ok: bool = False) -> AbstractContextManager[Any]:
    if read_only_ok and not os.access(Path(path).parent, os.W_OK):
        return nullcontext()
    return filelock.FileLock(path)


@contextmanager
def cache_file(path: PathOrStr, suffix: str = "") -> Iterator[IO[bytes]]:
    """A file that appears at `path` only once it is whole."""
    with TemporaryDirectory(dir=Path(path).parent) as folder:
        partial = Path(folder, f"partial{suffix}")
        with partial.open("wb") as stream:
            yield stream
        partial.replace(path)


def _is_url(location: PathOrStr) -> bool:
    return urlparse(str(location)).scheme in ("http", "https")
