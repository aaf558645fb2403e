"""The error that commands show as a message instead of a traceback."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Something the user gave is wrong. The message has the cause and the remedy."""


@contextmanager
def located(where: str) -> Iterator[None]:
    """Put a place, such as `train.txt, line 2`, before any `InputError` raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{where}: {error}") from None
