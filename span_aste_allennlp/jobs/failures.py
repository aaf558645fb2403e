"""How a command ends when it cannot finish."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.formats.files.output import NO_ROOM

_SIGPIPE = 13  # Windows has no such signal, and gets the same exit status


@contextmanager
def plain_failures() -> Iterator[None]:
    """End a command with one line for a bad input or a system error, and none for a signal."""
    try:
        with _unwinding_on_sigterm():
            yield
            sys.stdout.flush()
    except BrokenPipeError:
        _discard_standard_output()
        _exit_for(_SIGPIPE)
    except KeyboardInterrupt:
        _exit_for(signal.SIGINT)
    except InputError as error:
        _fail(str(error), 2)
    except OSError as error:
        _fail(_described(error), 1)


def _described(error: OSError) -> str:
    cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    remedies = ["free some space, or write to another disk"] if error.errno in NO_ROOM else []
    return "; ".join([cause, *remedies, *getattr(error, "__notes__", ())])


@contextmanager
def _unwinding_on_sigterm() -> Iterator[None]:
    """By default the signal ends Python at once, which would leave partial files behind."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = signal.signal(signal.SIGTERM, lambda number, _: _exit_for(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)


def _discard_standard_output() -> None:
    """Python flushes it again on its way out, and would complain then."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _exit_for(signal_number: int) -> NoReturn:
    raise SystemExit(128 + signal_number) from None


def _fail(message: str, status: int) -> NoReturn:
    try:
        sys.stdout.flush()
    except OSError:
        _discard_standard_output()
    print("error:", " ".join(message.splitlines()), file=sys.stderr)
    raise SystemExit(status) from None
