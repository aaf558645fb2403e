"""Keeps a user's own values that lie under the keys that extraction writes."""

from span_aste_allennlp.formats.files.entries import free_name
from span_aste_allennlp.records import Record

_SPAN_KEYS = {"start", "end"}
_TRIPLET_KEYS = {"target", "opinion", "sentiment"}
_LABEL_KEYS = {"triplets", "targets", "opinions", "target_words"}


def with_own_keys_aside(record: Record) -> Record:
    """`targets` becomes `input_targets`, and so on, unless it holds labels in our format."""
    if _LABEL_KEYS.isdisjoint(record):
        return record
    ours = set()
    if _lists(record.get("triplets"), _TRIPLET_KEYS):
        ours.add("triplets")
    words = record.get("target_words")
    if isinstance(words, list) and all(isinstance(word, str) for word in words):
        ours.add("target_words")
    if ours:  # our spans never come alone
        ours.update(key for key in ("targets", "opinions") if _lists(record.get(key), _SPAN_KEYS))
    theirs = _LABEL_KEYS - ours
    return {free_name(key, record) if key in theirs else key: record[key] for key in record}


def _lists(value: object, keys: set[str]) -> bool:
    return isinstance(value, list) and all(
        isinstance(item, dict) and keys <= item.keys() for item in value
    )
