"""The record format, and the labels that a record holds."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from span_aste_allennlp.errors import InputError

Record = dict[str, Any]
Span = tuple[int, int]
"""Half-open offsets, in code points of a record's text."""

SENTIMENTS = ("positive", "negative", "neutral")
ROLES = ("target", "opinion")
MAX_CHARACTERS = 1_000_000
_SHORT_SENTIMENTS = {sentiment[:3]: sentiment for sentiment in SENTIMENTS}


class ErrorRecord(dict[str, Any]):
    """Stands in the place of a bad input record, and passes through extraction untouched."""


class Triplet(NamedTuple):
    """A target or an opinion that is None is implicit: no words of the text name it."""

    target: Span | None
    opinion: Span | None
    sentiment: str
    category: str | None = None
    sentence: Span | None = None  # where the evidence is; gold labels need not say


@dataclass
class Labels:
    """Gold or predicted labels of one text, each with its confidence."""

    triplets: dict[Triplet, float] = field(default_factory=dict)
    targets: dict[Span, float] = field(default_factory=dict)
    opinions: dict[Span, float] = field(default_factory=dict)
    # "target" or "opinion", if nobody marked that role. Its None is then unknown, not implicit.
    unlabelled: set[str] = field(default_factory=set)
    # What pruning left to be paired. Only a model's own output has these.
    target_pool: set[Span | None] = field(default_factory=set)
    opinion_pool: set[Span | None] = field(default_factory=set)

    def update(self, other: Labels) -> None:
        """Take in the labels of another part of the same text."""
        for name, part in vars(other).items():
            getattr(self, name).update(part)

    def at_least(self, threshold: float) -> Labels:
        """The confident labels, and the spans of the confident triplets."""
        triplets = {triplet: p for triplet, p in self.triplets.items() if p >= threshold}
        targets, opinions = ({triplet[role] for triplet in triplets} for role in (0, 1))
        return Labels(
            triplets,
            {span: p for span, p in self.targets.items() if p >= threshold or span in targets},
            {span: p for span, p in self.opinions.items() if p >= threshold or span in opinions},
        )


def text_of(record: Record) -> str:
    """A record's text, from `text`, `sentence` or `tokens`. A null text is an empty one."""
    if not isinstance(record, dict):
        raise InputError(f'expected a record such as {{"text": "..."}}, found {record!r:.60}')
    key = next((key for key in ("text", "sentence", "tokens") if key in record), None)
    if key is None:
        raise InputError(
            f'the record has no "text", "sentence" or "tokens"; its keys are {list(record)}'
        )
    text = "" if record[key] is None else record[key]
    if key == "tokens":
        if not _is_string_list(text):
            raise InputError(f'"tokens" must be a list of strings, not {text!r:.60}')
        text = " ".join(text)
    if not isinstance(text, str):
        raise InputError(f'"{key}" must be a string, not {text!r:.60}')
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            f"the text has {len(text):,} characters and the limit is {MAX_CHARACTERS:,}; "
            "split it into several records"
        )
    return text


def token_spans(record: Record) -> list[Span] | None:
    """Where the record's own tokens lie, if it has tokens and they spell its text."""
    tokens = record.get("tokens")
    if tokens is None or not _is_string_list(tokens) or " ".join(tokens) != text_of(record):
        return None
    spans, start = [], 0
    for token in tokens:
        spans.append((start, start + len(token)))
        start += len(token) + 1
    return spans


def sentiment_named(label: object, sentiments: Sequence[str] = SENTIMENTS) -> str:
    """The declared sentiment that a label means. Letter case is free, and POS is positive."""
    declared = {sentiment.lower(): sentiment for sentiment in sentiments}
    name = str(label).strip().lower()
    found = declared.get(name) or declared.get(_SHORT_SENTIMENTS.get(name, name))
    if found is None:
        raise InputError(
            f"unknown sentiment {label!r}; use one of {', '.join(sentiments)}, or declare your "
            "own labels (dataset_reader.sentiments in a config, --sentiments on span-aste)"
        )
    return found


def labels_of(record: Record, sentiments: Sequence[str] = SENTIMENTS) -> Labels:
    """Check and read a record's labels. A triplet's spans count as targets and opinions too."""
    text = text_of(record)
    if "triplets" not in record:
        raise InputError('the record has no "triplets"; write "triplets": [] if it has none')
    labels = Labels(unlabelled=unlabelled_roles(record))
    for key, spans in (("targets", labels.targets), ("opinions", labels.opinions)):
        for item in _objects(record, key):
            spans[span_of(item, text)] = _confidence(item)
    for item in _objects(record, "triplets"):
        if missing := [key for key in Triplet._fields[:3] if key not in item]:
            raise InputError(f'a triplet has no "{missing[0]}": {item!r:.120}')
        triplet, confidence = triplet_of(item, text), _confidence(item)
        for span, spans in ((triplet.target, labels.targets), (triplet.opinion, labels.opinions)):
            if span is not None:
                spans.setdefault(span, confidence)
        if has_sentiment(item, sentiments):
            sentiment = sentiment_named(triplet.sentiment, sentiments)
            labels.triplets[triplet._replace(sentiment=sentiment)] = confidence
    return labels


def unlabelled_roles(record: Record) -> set[str]:
    return set(record["unlabelled"]) if _is_roles(record.get("unlabelled")) else set()


def has_sentiment(item: dict[str, Any], sentiments: Sequence[str] = SENTIMENTS) -> bool:
    """A target with no opinion, and no one sentiment either, is a mention and no triplet."""
    sentiment = item["sentiment"]
    is_mixed = sentiment == "conflict" and sentiment not in map(str.lower, sentiments)
    return item["opinion"] is not None or not (sentiment in (None, "") or is_mixed)


def triplet_of(item: dict[str, Any], text: str) -> Triplet:
    target, opinion = (None if item[role] is None else span_of(item[role], text) for role in ROLES)
    category, sentence = item.get("category"), item.get("sentence")
    return Triplet(
        target,
        opinion,
        item["sentiment"],
        category if isinstance(category, str) and category.strip() else None,
        span_of(sentence, text) if isinstance(sentence, dict) else None,
    )


def span_of(item: object, text: str) -> Span:
    """Check a span object against the text. White space at its edges is left out."""
    if not isinstance(item, dict) or any(type(item.get(k)) is not int for k in ("start", "end")):
        raise InputError(f'a span needs whole-number "start" and "end" offsets: {item!r:.120}')
    start, end = item["start"], item["end"]
    covered = text[start:end]
    if not 0 <= start < end <= len(text) or covered.isspace():
        raise InputError(
            f"the span from {start} to {end} is empty, backwards or outside the text, "
            f"which has {len(text)} characters"
        )
    if str(item.get("text", covered)).strip() != covered.strip():
        raise InputError(
            f"the span from {start} to {end} covers {covered!r:.60}, not {item['text']!r:.60}; "
            'offsets count code points from 0, and "end" is exclusive'
        )
    return end - len(covered.lstrip()), start + len(covered.rstrip())


def span_object(span: Span, text: str) -> dict[str, Any]:
    return {"text": text[span[0] : span[1]], "start": span[0], "end": span[1]}


def mention_objects(spans: dict[Span, float], text: str) -> list[dict[str, Any]]:
    return [
        {**span_object(span, text), "confidence": round(confidence, 4)}
        for span, confidence in sorted(spans.items())
    ]


def triplet_object(triplet: Triplet, text: str) -> dict[str, Any]:
    item: dict[str, Any] = {
        "target": triplet.target and span_object(triplet.target, text),
        "opinion": triplet.opinion and span_object(triplet.opinion, text),
        "sentiment": triplet.sentiment,
    }
    if triplet.category is not None:
        item["category"] = triplet.category
    if triplet.sentence is not None:
        item["sentence"] = {"start": triplet.sentence[0], "end": triplet.sentence[1]}
    return item


def with_labels(record: Record, labels: Labels) -> Record:
    """A copy of the record that holds these labels, in reading order."""
    text = text_of(record)
    triplets = [
        triplet_object(triplet, text) | {"confidence": round(labels.triplets[triplet], 4)}
        for triplet in sorted(labels.triplets, key=_reading_order)
    ]
    return {
        **{key: record[key] for key in record if key != "unlabelled" or not _is_roles(record[key])},
        **({"unlabelled": sorted(labels.unlabelled)} if labels.unlabelled else {}),
        "text": text,
        "triplets": triplets,
        "targets": mention_objects(labels.targets, text),
        "opinions": mention_objects(labels.opinions, text),
    }


def overlap(first: Span, second: Span) -> bool:
    return first[0] < second[1] and second[0] < first[1]


def _reading_order(triplet: Triplet) -> tuple[Span, Span]:
    sentence = triplet.sentence or (0, 0)
    return triplet.target or triplet.opinion or sentence, triplet.opinion or sentence


def _is_roles(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(role in ROLES for role in value)


def _is_string_list(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _objects(record: Record, key: str) -> list[dict[str, Any]]:
    items = record.get(key, [])
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise InputError(f'"{key}" must be a list of objects, not {items!r:.60}')
    return items


def _confidence(item: dict[str, Any]) -> float:
    confidence = item.get("confidence", 1.0)
    if not isinstance(confidence, int | float) or not 0 <= confidence <= 1:
        raise InputError(f'"confidence" must be a number from 0 to 1, not {confidence!r:.60}')
    return float(confidence)
