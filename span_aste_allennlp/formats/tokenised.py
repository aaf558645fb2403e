"""Labels that count words, as the research formats have them, to and from records."""

from collections.abc import Iterable
from typing import Any

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.records import Record, Span, Triplet, span_object, token_spans


def record_from_words(
    tokens: list[str], triplets: Iterable[Triplet], targets: Iterable[Span] = ()
) -> Record:
    """Build a record from labels whose spans are half-open word indices."""
    text = " ".join(tokens)
    record: Record = {"text": text, "tokens": tokens}
    words = token_spans(record) or []

    def in_characters(span: Span) -> dict[str, Any]:
        first, last = span[0], span[1] - 1
        if last < first:
            raise InputError(f"the span from word {first} to word {last} runs backwards")
        if first < 0 or last >= len(words):
            raise InputError(
                f"word index {first if first < 0 else last} is outside the sentence, "
                f"whose {len(words)} words count from 0 to {len(words) - 1}"
            )
        return span_object((words[first][0], words[last][1]), text)

    record["triplets"] = [
        {
            "target": target and in_characters(target),
            "opinion": in_characters(opinion),
            "sentiment": sentiment,
        }
        for target, opinion, sentiment in triplets
    ]
    if lone_targets := [in_characters(target) for target in targets]:
        record["targets"] = lone_targets
    return record
