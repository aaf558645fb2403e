"""Finds the texts in records whose values may be nested, or that wrap a list of records."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from span_aste_allennlp.errors import InputError, located
from span_aste_allennlp.formats.files.cells import cannot_be_texts, listing, loosely
from span_aste_allennlp.formats.files.entries import Located, failure, free_name
from span_aste_allennlp.formats.files.source import HEAD_LINES
from span_aste_allennlp.formats.texts.columns import USUAL_NAMES, answers, without
from span_aste_allennlp.records import ErrorRecord, Record

_OUR_KEYS = ("text", "sentence", "tokens")
_TEXT_NAMES = {"text", *map(loosely, USUAL_NAMES)}
_WRAPPER_NAMES = {"data", "items", "results", "records", "rows", "fields", "attributes", "node"}
_REMEDY = "name the one that holds the text with --text-column"
_MISSING: Any = object()

type _Keys = tuple[str, ...]
type _Values = dict[_Path, list[Any]]  # what the first records hold, and where


class _Path(NamedTuple):
    """`reviews.author.name` has the lists `(("reviews",),)` and the keys `("author", "name")`."""

    lists: tuple[_Keys, ...]  # the keys that lead to each list on the way
    keys: _Keys  # from an item of the last list to the value; none if the item is the value

    @property
    def steps(self) -> _Keys:
        return (*chain(*self.lists), *self.keys)

    @property
    def name(self) -> str:
        return ".".join(self.steps)


def with_texts(entries: Iterable[Located], names: Sequence[str]) -> Iterator[Located]:
    """Records with a text. The first records show where it is."""
    entries = iter(entries)
    first = list(islice(entries, HEAD_LINES))
    sample = [record for record, _ in first if not isinstance(record, ErrorRecord)]
    values: _Values = defaultdict(list)
    for record in sample:
        _gather(record, _Path((), ()), values)
    paths = {name: _named(name, values) for name in names} or _guessed(values, first)
    if len(paths) > 1 and sample:
        with located(first[0].where):
            _check_together(paths, values, sample[0])
    lists = next((path.lists for path in paths.values()), ())
    wrapper_keys = _keys_beside(lists[:1], sample)
    item_keys = _keys_beside([path.keys for path in paths.values()], values[_Path(lists, ())])
    for record, where in chain(first, entries):
        if isinstance(record, ErrorRecord) or (not paths and _has_our_key(record)):
            yield Located(record, where)
        elif not paths:
            yield failure(where, _no_key("text", record))
        elif lists and _lacks(record, lists[:1], wrapper_keys):
            yield failure(where, _no_key(".".join(lists[0]), record))
        else:
            for item, inherited, place in _unwrapped(record, lists, {}, where):
                if _lacks(item, [path.keys for path in paths.values()], item_keys):
                    yield failure(place, _no_key(next(iter(paths)), item))
                else:
                    yield from _taken(item, inherited, paths, place)


def _check_together(paths: dict[str, _Path], values: _Values, example: Record) -> None:
    for name, path in paths.items():
        if path not in values:
            raise InputError(_no_key(name, example))
    if len({path.lists for path in paths.values()}) > 1:
        raise InputError(f"{listing(paths)} lie in different lists; read each in a run of its own")


def _keys_beside(wanted: Sequence[_Keys], items: Iterable[Any]) -> set[str]:
    """The keys of the items that have a wanted value."""
    return {
        key for item in items if isinstance(item, dict) and _has_any(item, wanted) for key in item
    }


def _lacks(item: Any, wanted: Sequence[_Keys], usual_keys: set[str]) -> bool:
    """An item that is like the others but for its text was left unanswered, and is not bad."""
    is_usual = isinstance(item, dict) and bool(item) and item.keys() <= usual_keys
    return not is_usual and not _has_any(item, wanted)


def _has_any(item: Any, wanted: Sequence[_Keys]) -> bool:
    return any(_at(item, keys) is not _MISSING for keys in wanted)


def _taken(item: Any, inherited: Record, paths: dict[str, _Path], where: str) -> Iterator[Located]:
    texts = {name: _at(item, path.keys) for name, path in paths.items()}
    own: Record = item if isinstance(item, dict) else {}
    texts = {name: None if text is _MISSING else text for name, text in texts.items()}
    if inherited:
        own = {free_name(key, own): value for key, value in inherited.items()} | own
    flat = [path.keys[0] for path in paths.values() if len(path.keys) == 1]
    if len(paths) > 1:
        yield from answers(without(own, flat), texts, where)
        return
    renamed = {"text": free_name("text", own)} | dict.fromkeys(flat, "text")
    record = {renamed.get(key, key): value for key, value in own.items()}
    yield Located(record | {"text": next(iter(texts.values()))}, where)


def _unwrapped(
    value: Any, lists: Sequence[_Keys], inherited: Record, where: str
) -> Iterator[tuple[Any, Record, str]]:
    """Each item of the innermost list, with the plain values of the objects around it."""
    if not lists:
        yield value, inherited, where
        return
    for key in lists[0]:
        if not isinstance(value, dict):
            return
        plain = {k: v for k, v in value.items() if k != key and not isinstance(v, dict | list)}
        inherited = {free_name(k, plain): v for k, v in inherited.items()} | plain
        wrapper, value = value, value.get(key)
    items = value if isinstance(value, list) else [] if value is None else [value]
    # In {"review": ["Good", "Bad"], "stars": [5, 1]} each list is a column.
    columns = {
        name: cells
        for name, cells in wrapper.items()
        if isinstance(cells, list) and cells is not items and len(cells) == len(items)
    }
    for index, item in enumerate(items):
        beside = {} if isinstance(item, dict) else {k: cells[index] for k, cells in columns.items()}
        yield from _unwrapped(item, lists[1:], inherited | beside, f"{where}, item {index + 1}")


def _at(value: Any, keys: _Keys) -> Any:
    for key in keys:
        if value is None:
            break
        value = value.get(key, _MISSING) if isinstance(value, dict) else _MISSING
    return value


def _gather(value: Any, path: _Path, values: _Values) -> None:
    values[path].append(value)
    if isinstance(value, dict):
        for key, item in value.items():
            _gather(item, _Path(path.lists, (*path.keys, key)), values)
    elif isinstance(value, list) and path.keys:
        for item in value[:HEAD_LINES]:
            _gather(item, _Path((*path.lists, path.keys), ()), values)


def _named(name: str, values: _Values) -> _Path:
    """A key, keys joined by dots, or the same from inside a list. It may hold its text deeper."""
    for spelling in (str, loosely):
        wanted = spelling(name)
        found = [path for path in values if path.steps and spelling(path.name) == wanted] or [
            path for path in values if path.lists and spelling(".".join(path.keys)) == wanted
        ]
        if not found:
            continue
        path = next((path for path in found if _holds_strings(values[path])), None)
        steps = found[0].steps
        inside = {p: v for p, v in values.items() if p.steps[: len(steps)] == steps}
        return path or next(iter(_likeliest(inside, len(steps))), found[0])
    return _Path((), (name,))


def _guessed(values: _Values, first: list[Located]) -> dict[str, _Path]:
    """No path, if the records are in our own format or nothing looks like a text."""
    if any(_has_our_key(record) for record, _ in first):
        return {}
    found = _likeliest(values)
    if len(found) > 1:
        raise InputError(
            f"{first[0].where}: more than one key could be the text: "
            f"{listing(path.name for path in found)}; {_REMEDY}"
        )
    return {path.name: path for path in found}


def _likeliest(values: _Values, known_steps: int = 0) -> list[_Path]:
    """The paths to strings that have a text's name, and the fewest other names on the way."""
    usual = _TEXT_NAMES | _WRAPPER_NAMES
    ranks = {}
    for path, found in values.items():
        steps = list(map(loosely, path.steps[known_steps:]))
        inner = steps[-len(path.keys) :] if path.keys else []
        if (
            steps
            and (steps[-1] in (_TEXT_NAMES if path.keys else usual))
            and usual.issuperset(inner)  # `owner_response.text` is no review
            and "replies" not in steps
            and (_holds_strings(found) or not any(value is not None for value in found))
            and not cannot_be_texts([text for text in found if isinstance(text, str) and text])
        ):
            # The "message" beside a list is the server's, as in {"message": "OK", "data": [...]}.
            ranks[path] = (
                not _holds_strings(found),
                steps == ["message"],
                sum(step not in usual for step in steps),
            )
    best = min(ranks.values(), default=None)
    chosen = [path for path, rank in ranks.items() if rank == best]
    if not chosen or not chosen[0].lists:
        return chosen
    # Another list of texts in the same wrapper must not be passed over in silence.
    taken = {path.lists[:1] for path in chosen}
    return chosen + [p for p in ranks if p.lists and p.lists[:1] not in taken and not ranks[p][0]]


def _holds_strings(values: list[Any]) -> bool:
    return any(isinstance(value, str) for value in values)


def _has_our_key(record: Record) -> bool:
    key = next((key for key in _OUR_KEYS if key in record), None)
    return key is not None and not isinstance(record[key], dict)


def _no_key(name: str, record: Any) -> str:
    values: _Values = defaultdict(list)
    _gather(record, _Path((), ()), values)
    leaves = (p.name for p in values if p.steps and not isinstance(values[p][0], dict | list))
    names = list(dict.fromkeys(leaves))
    return f'the record has no "{name}"; its keys are {names!r:.400}; {_REMEDY}'
