"""Added to AllenNLP by span_aste_allennlp: an archive's config may use that archive alone."""

import os
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from allennlp.common.checks import ConfigurationError

_folder: ContextVar[Path | None] = ContextVar("archive_folder", default=None)


@contextmanager
def loading(folder: str) -> Iterator[None]:
    token = _folder.set(Path(folder).resolve())
    try:
        yield
    finally:
        _folder.reset(token)


def is_loading() -> bool:
    return _folder.get() is not None


def refuse(action: str) -> None:
    """Stop `action` if an archive's config is what asks for it."""
    if is_loading() and os.environ.get("ALLENNLP_TRUST_ARCHIVE") != "1":
        raise ConfigurationError(
            f"the archive's config asks to {action}, which is outside the archive. "
            "If you trust the archive, set ALLENNLP_TRUST_ARCHIVE=1."
        )


def check_read(path: str) -> None:
    folder = _folder.get()
    if folder is not None and not Path(path).resolve().is_relative_to(folder):
        refuse(f"read {path}")


def plain_member(member: tarfile.TarInfo, destination: str) -> tarfile.TarInfo | None:
    """A tar filter that admits only files and folders inside the destination."""
    if not (member.isfile() or member.isdir()):
        raise tarfile.SpecialFileError(member)
    return tarfile.data_filter(member, destination)
