"""The error that commands show as a message instead of a traceback."""

import sys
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


@contextmanager
def needing_extra(extra: str, purpose: str = "this command") -> Iterator[None]:
    """For imports that work only once an extra is installed."""
    try:
        yield
    except ModuleNotFoundError as error:
        # This interpreter's pip finds the package installed, so it fetches only what is missing.
        python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
        raise InputError(
            f"{purpose} needs {error.name}, which is not installed; "
            f'run: {python} -m pip install "span_aste_allennlp[{extra}]"'
        ) from None
