"""Records with their places. Readers put an error record where a bad one stood, and go on."""

from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any, NamedTuple

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.records import ErrorRecord, Record


class Located(NamedTuple):
    record: Record
    where: str  # such as "train.txt, line 2"


def failure(where: str, cause: object) -> Located:
    return Located(ErrorRecord(error=f"{where}: {cause}"), where)


def parse_each(
    items: Iterable[tuple[Any, str]], parse: Callable[[Any], Record]
) -> Iterator[Located]:
    """Make a record of each item. Error records pass through, and an `InputError` makes one."""
    for item, where in items:
        try:
            entry = Located(item if isinstance(item, ErrorRecord) else parse(item), where)
        except InputError as error:
            entry = failure(where, error)
        yield entry


def stop_at_failure(entries: Iterable[Located]) -> Iterator[Located]:
    for entry in entries:
        if isinstance(entry.record, ErrorRecord):
            raise InputError(entry.record["error"])
        yield entry


def at_least_one(entries: Iterable[Located], name: str) -> Iterator[Located]:
    entry = None
    for entry in entries:
        yield entry
    if entry is None:
        raise InputError(f"{name} holds no records; check that it was saved or exported whole")


@contextmanager
def expecting(shape: str) -> Iterator[None]:
    """Report a missing key or a wrong type, met while taking an item apart, as bad input."""
    try:
        yield
    except InputError:
        raise
    except KeyError as error:
        raise InputError(f'"{error.args[0]}" is missing; {shape}') from None
    except AttributeError, TypeError, ValueError:
        raise InputError(f"a value has the wrong type; {shape}") from None


def free_name(name: str, taken: Container[str]) -> str:
    """A name under which a user's column can stay when its own is needed."""
    return next(other for other in _spellings(name) if other not in taken)


def free_names(names: Iterable[str], reserved: Iterable[str] = ()) -> Iterator[str]:
    """`free_name` for each name in turn, in linear time however many are alike."""
    taken = set(reserved)
    untried: dict[str, Iterator[str]] = {}
    for name in names:
        if name in taken:
            spellings = untried.setdefault(name, _spellings(name))
            name = next(other for other in spellings if other not in taken)
        taken.add(name)
        yield name


def _spellings(name: str) -> Iterator[str]:
    yield from (name, f"input_{name}", f"input_input_{name}")
    yield from (f"input_{name}_{number}" for number in count(3))
