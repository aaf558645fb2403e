"""Which columns or keys hold the texts, and a record for each when there are several."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from span_aste_allennlp.formats.files.entries import Located, free_name
from span_aste_allennlp.records import Record

ORIGIN_KEY = "text_column"
USUAL_NAMES = (
    *("sentence", "review", "comment", "feedback", "tweet", "message", "body", "content"),
    *("texts", "sentences", "reviews", "comments"),
    *("review text", "review body", "review content", "review description", "review comment"),
    *("comment text", "sarcastic comment", "full text"),
)


class Request(NamedTuple):
    """What the user said about the columns. With no names, the text is found by its own."""

    names: tuple[str, ...] = ()
    has_header: bool = True


def answers(own: Record, texts: Mapping[str, Any], where: str) -> Iterator[Located]:
    """A record for each text that is not empty, which names the column that it came from."""
    own = {free_name(key, own) if key in ("text", ORIGIN_KEY) else key: own[key] for key in own}
    for name, text in texts.items():
        if text is not None and (not isinstance(text, str) or text.strip()):
            yield Located(own | {ORIGIN_KEY: name, "text": text}, where)


def without(record: Record, keys: Iterable[str]) -> Record:
    left_out = set(keys)
    return {key: value for key, value in record.items() if key not in left_out}
