"""Objects from JSON Lines or from one JSON array, and JSON text that any reader accepts."""

import json
import re
from collections.abc import Iterator
from typing import Any

from span_aste_allennlp.errors import InputError, located
from span_aste_allennlp.formats.files.entries import Located, parse_each
from span_aste_allennlp.formats.files.source import Source
from span_aste_allennlp.records import Record

_OBJECT = re.compile(r"""\{\s*(["'}]|$)""")
_ARRAY = re.compile(r"""\[\s*([{"\]]|$)""")
_DECODER = json.JSONDecoder(parse_constant=lambda _: None, strict=False)
_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False)
# Legal inside a JSON string, but many line readers break at them.
_LINE_BREAKS = {character: f"\\u{ord(character):04x}" for character in "\x85\u2028\u2029"}


def recognises(source: Source) -> bool:
    """Looks past the first line, so that a broken one is reported and not read as plain text."""
    return (
        source.suffix in (".json", ".jsonl", ".ndjson")
        or _is_array(source)
        or any(_OBJECT.match(line) for line in source.filled_head[:3])
    )


def read(source: Source) -> Iterator[Located]:
    if not _is_array(source):
        return parse_each(source.filled_lines(), _parse_line)
    text = "".join(source.lines())
    with located(source.name):
        items = _parse(text, "line {0.lineno}, column {0.colno}", "correct the array")
    places = (f"{source.name}, record {number}" for number in range(1, len(items) + 1))
    return parse_each(zip(items, places, strict=True), _as_object)


def to_json(value: object) -> str:
    """One line of JSON, in which text is not escaped and NaN is null."""
    try:
        line = _ENCODER.encode(value)
    except ValueError:
        line = _ENCODER.encode(_DECODER.decode(json.dumps(value)))
    for character, escape in _LINE_BREAKS.items():
        line = line.replace(character, escape)
    return line


def _is_array(source: Source) -> bool:
    return _ARRAY.match(source.filled_head[0]) is not None


def _parse_line(line: str) -> Record:
    return _as_object(_parse(line, "column {0.colno}", "write one whole object on each line"))


def _parse(text: str, position: str, remedy: str) -> Any:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        cause = f"{error.msg.removesuffix(' at')} at {position.format(error)}"
        raise InputError(f"not valid JSON ({cause}); {remedy}") from None
    except ValueError, RecursionError:
        raise InputError(f"the JSON is nested too deeply or has a huge number; {remedy}") from None


def _as_object(item: object) -> Record:
    if not isinstance(item, dict):
        raise InputError(f'expected an object such as {{"text": "..."}}, found {item!r:.60}')
    return item
