"""Added to AllenNLP by span_aste_allennlp: the little that it needs of `cached_path`.

That package would hold huggingface_hub and filelock back, and bring 20 more packages, among them
two cloud SDKs, to fetch a few text files.
"""

import hashlib
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from errno import EDQUOT, EFBIG, ENOSPC
from http.client import HTTPException
from pathlib import Path
from ssl import SSLError
from typing import IO, Any
from urllib.error import URLError
from urllib.parse import urlparse
from urllib.request import urlopen

import filelock
import torch
from allennlp import _archive_guard
from tqdm import tqdm

PathOrStr = str | os.PathLike[str]
PARTIAL_FILES = ".allennlp-*.partial"
"""What a kill can leave of files that were being written."""
NO_ROOM = (ENOSPC, EDQUOT, EFBIG)

_PATIENCE = 60  # seconds without a byte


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
    if path.exists():
        return path
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        return _download(url, path)
    except (URLError, HTTPException, ConnectionError, TimeoutError, SSLError) as error:
        raise FileNotFoundError(
            f"{url} can't be fetched ({error}); check the connection, or download the file "
            "yourself and give its path"
        ) from None


def _download(url: str, path: Path) -> Path:
    with urlopen(url, timeout=_PATIENCE) as response:
        size = response.length
        if size is None and not response.chunked:
            # Nothing shows whether all of such an answer came, so it is fetched anew each time.
            path = path.with_name(f"unverified-{path.name}")
        progress = {"desc": path.name, "delay": 1, "leave": False}
        with cache_file(path) as file, tqdm.wrapattr(response, "read", size, **progress) as body:
            shutil.copyfileobj(body, file)
            if size is not None and file.tell() < size:
                raise ConnectionError(f"only {file.tell()} of its {size} bytes came")
    return path


def file_lock(path: str, read_only_ok: bool = False) -> AbstractContextManager[Any]:
    if read_only_ok and not os.access(Path(path).parent, os.W_OK):
        return nullcontext()
    return filelock.FileLock(path)


@contextmanager
def replacing(path: PathOrStr) -> Iterator[Path]:
    """A name to make a file under. The file then takes the place of `path` in one step."""
    partial = Path(path).with_name(PARTIAL_FILES.replace("*", secrets.token_hex(8)))
    try:
        yield partial
        partial.replace(path)
    except OSError as error:
        if error.errno in NO_ROOM:
            raise OSError(error.errno, error.strerror, os.fspath(path)) from None
        raise
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def cache_file(path: PathOrStr, mode: str = "wb", suffix: str = "") -> Iterator[IO[Any]]:
    """A file that appears at `path` only once it is whole. AllenNLP passes `suffix`."""
    text: dict[str, Any] = {} if "b" in mode else {"encoding": "utf-8", "newline": ""}
    with replacing(path) as partial, partial.open(mode, **text) as stream:
        yield stream
        stream.flush()
        os.fsync(stream.fileno())


def save_tensors(state: object, path: PathOrStr) -> None:
    with cache_file(path) as stream:
        try:
            torch.save(state, stream)
        except RuntimeError as error:
            # torch's own complaint about the unfinished file hides why the writing stopped.
            raise error.__context__ or error from None


def hardlink_or_copy(source: PathOrStr, destination: PathOrStr) -> None:
    try:
        with replacing(destination) as partial:
            os.link(source, partial)
    except OSError:  # each file system without hard links has its own number for that
        with Path(source).open("rb") as original, cache_file(destination) as copy:
            shutil.copyfileobj(original, copy)


def _is_url(location: PathOrStr) -> bool:
    return urlparse(str(location)).scheme in ("http", "https")
