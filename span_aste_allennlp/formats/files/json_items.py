"""Objects from JSON Lines or from JSON of any layout, and JSON text that any reader accepts."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from span_aste_allennlp.errors import InputError, located
from span_aste_allennlp.formats.files.entries import Located, parse_each
from span_aste_allennlp.formats.files.source import Source
from span_aste_allennlp.records import Record

MAX_DEPTH = 100

_OBJECT = re.compile(r"""\{\s*(["'}]|$)""")
_ARRAY = re.compile(r"""\[\s*([{"\]]|$)""")
_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?')
_FILLED = re.compile(r"\S")
_DECODER = json.JSONDecoder(parse_constant=lambda _: None, strict=False)
_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False)
# Legal inside a JSON string, but many line readers break at them.
_LINE_BREAKS = {character: f"\\u{ord(character):04x}" for character in "\x85\u2028\u2029"}


def recognises(source: Source) -> bool:
    """Looks past the first line, so that a broken one is reported and not read as plain text."""
    return (
        source.suffix in (".json", ".jsonl", ".ndjson")
        or _ARRAY.match(source.filled_head[0]) is not None
        or any(_OBJECT.match(line) for line in source.filled_head[:3])
    )


def read(source: Source) -> Iterator[Located]:
    """Each object, whether it stands alone or in an array. A string is an object's `text`."""
    if _is_laid_out(source):
        return parse_each(_items_of_whole(source), _as_object)
    return parse_each(source.filled_lines(), _parse_line)


def to_json(value: object) -> str:
    """One line of JSON, in which text is not escaped and NaN is null."""
    try:
        line = _ENCODER.encode(value)
    except ValueError:
        line = _ENCODER.encode(_DECODER.decode(json.dumps(value)))
    for character, escape in _LINE_BREAKS.items():
        line = line.replace(character, escape)
    return line


def _is_laid_out(source: Source) -> bool:
    """Whether values run over lines. In JSON Lines an object follows even a broken first line."""
    first, *later = source.filled_head
    if first.startswith("["):
        return True
    if not later or (later[0].startswith("{") and not first.endswith(("[", ":"))):
        return False
    outside_strings = _STRING.sub("", first)
    return outside_strings.count("{") > outside_strings.count("}")


def _items_of_whole(source: Source) -> Iterator[tuple[Any, str]]:
    text = "".join(source.lines())
    position = number = 0
    while start := _FILLED.search(text, position):
        with located(source.name), _reporting("line {0.lineno}, column {0.colno}", "correct it"):
            value, position = _DECODER.raw_decode(text, start.start())
            _check_depth(value)
        for item in value if isinstance(value, list) else [value]:
            number += 1
            yield item, f"{source.name}, record {number}"


def _parse_line(line: str) -> Record:
    with _reporting("column {0.colno}", "write one whole object on each line"):
        value = _DECODER.decode(line)
        if line.count("[") + line.count("{") > MAX_DEPTH:
            _check_depth(value)
    return _as_object(value)


def _check_depth(value: object) -> None:
    level = [value]
    for _ in range(MAX_DEPTH):
        level = [
            child
            for parent in level
            if isinstance(parent, dict | list)
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, dict | list)
        ]
        if not level:
            return
    raise RecursionError


@contextmanager
def _reporting(position: str, remedy: str) -> Iterator[None]:
    try:
        yield
    except json.JSONDecodeError as error:
        cause = f"{error.msg.removesuffix(' at')} at {position.format(error)}"
        raise InputError(f"not valid JSON ({cause}); {remedy}") from None
    except RecursionError:
        raise InputError(
            f"the JSON is nested too deeply; the limit is {MAX_DEPTH} levels, so flatten it"
        ) from None
    except ValueError:
        raise InputError("the JSON has a huge number; put it in quotes") from None


def _as_object(item: object) -> Record:
    if isinstance(item, str):
        return {"text": item}
    if not isinstance(item, dict):
        raise InputError(f'expected an object such as {{"text": "..."}}, found {item!r:.60}')
    return item
