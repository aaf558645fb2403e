"""Tells the user what a research format leaves out."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from span_aste_allennlp.formats.files.entries import Located
from span_aste_allennlp.formats.files.source import notes
from span_aste_allennlp.records import Triplet

_HELD_KEYS = ("text", "sentence", "tokens", "triplets", "targets", "opinions")


def noting_losses(
    entries: Iterable[Located], format_name: str, kept_keys: Collection[str]
) -> Iterator[Located]:
    lost: Counter[tuple[str, str]] = Counter()
    for entry in entries:
        lost.update((key, "record") for key in entry.record if key not in (*_HELD_KEYS, *kept_keys))
        for item in entry.record["triplets"]:
            extras = (key for key in item if key not in Triplet._fields[:3])
            lost.update((key, "triplet") for key in extras if item[key] is not None)
        yield entry
    if lost:
        listed = (f'"{key}" of {n:,} {of}{"s" * (n > 1)}' for (key, of), n in lost.items())
        notes.warning("left out, since %s has no place for it: %s", format_name, ", ".join(listed))
