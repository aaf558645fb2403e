"""Labels that count words, as the research formats have them, to and from records."""

from collections.abc import Iterable

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.records import (
    ROLES,
    SENTIMENTS,
    Record,
    Span,
    Triplet,
    span_object,
    text_of,
    token_spans,
    triplet_object,
    unlabelled_roles,
)
from span_aste_allennlp.text.words import cut_words, split_words, words_touching
from span_aste_allennlp.triplets.listed import listed_triplets, unpaired_spans


def record_from_words(
    tokens: list[str], triplets: Iterable[Triplet], targets: Iterable[Span] = ()
) -> Record:
    """Build a record from labels whose spans are half-open word indices."""
    text = text_of({"tokens": tokens})
    record: Record = {"text": text, "tokens": tokens}
    words = token_spans(record) or []

    def in_characters(span: Span) -> Span:
        first, last = span[0], span[1] - 1
        if last < first:
            raise InputError(
                f"the span from word {first} to word {last} runs backwards; "
                "give its first word first"
            )
        if first < 0 or last >= len(words):
            raise InputError(
                f"word index {first if first < 0 else last} is outside the sentence, "
                f"which has {len(words)} words; count them from 0"
            )
        return words[first][0], words[last][1]

    def placed(triplet: Triplet) -> Triplet:
        target, opinion = (span and in_characters(span) for span in triplet[:2])
        return triplet._replace(target=target, opinion=opinion)

    record["triplets"] = [triplet_object(placed(triplet), text) for triplet in triplets]
    if lone_targets := [span_object(in_characters(target), text) for target in targets]:
        record["targets"] = lone_targets
    return record


def words_of(record: Record, spans: Iterable[Span]) -> list[Span]:
    """The record's own tokens, or else the words of its text, cut where a span ends in one."""
    words = token_spans(record)
    if words is None or record["tokens"] != text_of(record).split():
        words = split_words(text_of(record))
    return cut_words(words, [edge for span in spans for edge in span])


def record_to_words(record: Record, format_name: str) -> tuple[list[str], list[Triplet]]:
    """Tokens, and triplets in word indices, for a format that holds nothing else."""
    text = text_of(record)
    for role in sorted(unlabelled_roles(record)):
        raise InputError(
            f"{format_name} cannot say that nobody marked this text's {role}s, and they would "
            "pass for implicit; convert to JSON Lines"
        )
    for role in ROLES:
        for start, end in unpaired_spans(record, role):
            raise InputError(
                f"{format_name} cannot hold the {role} {text[start:end]!r:.60}, which is in no "
                "triplet; convert to JSON Lines, or add --triplets-only to leave such spans out"
            )
    triplets = listed_triplets(record)
    spans = {span for triplet in triplets for span in (triplet.target, triplet.opinion) if span}
    words = words_of(record, spans)

    def in_words(span: Span) -> Span:
        if indices := words_touching(words, span):
            return indices.start, indices.stop
        raise InputError(f"the span {text[slice(*span)]!r:.60} holds no word; correct its offsets")

    return [text[start:end] for start, end in words], [
        Triplet(target and in_words(target), opinion and in_words(opinion), sentiment)
        for target, opinion, sentiment, *_ in triplets
    ]


def explicit_spans(triplet: Triplet, format_name: str) -> tuple[Span, Span]:
    if triplet.target is None or triplet.opinion is None:
        raise InputError(
            f"{format_name} cannot hold an implicit {'opinion' if triplet.target else 'target'}; "
            "convert to JSON Lines or ####, or extract with --explicit-only"
        )
    return triplet.target, triplet.opinion


def short_sentiment(sentiment: str) -> str:
    """POS, NEG or NEU. A user's own label stays whole."""
    return sentiment[:3].upper() if sentiment in SENTIMENTS else sentiment
