"""DMASTE's reviews, split into sentences and relabelled by rule."""

import math
import re
from collections.abc import Iterator

from span_aste_allennlp.records import Labels, Record, Span, Triplet, labels_of, with_labels
from span_aste_allennlp.text.segments import Segmenter

# The benchmarks label "good" where DMASTE has "very good".
_DEGREE = re.compile(
    r"^(?:(?:very|really|pretty|so|quite|extremely|highly|super|fairly|rather|absolutely|"
    r"definitely|incredibly|totally|just|somewhat|slightly|(?:a )?(?:little|bit)|kind of) )+",
    re.IGNORECASE,
)
_LONGEST_OPINION = 4  # words; DMASTE also labels whole clauses, which the benchmarks do not
_WIDEST_SPAN = 7  # words; a contraction may add one, and the model takes eight
_SPLIT_CONTRACTION = re.compile(r"(?<=n) (?='t\b)", re.IGNORECASE)


def retyped(text: str) -> str:
    """`doesn 't` as it was typed, so that it is split as `does n't`."""
    return _SPLIT_CONTRACTION.sub("", text)


def explicit_labels(review: Record) -> Labels:
    """Triplets with a named target, and their opinions without a leading word of degree."""
    return Labels({point: 1.0 for point in _trimmed(review) if point.target})


def has_clause(labels: Labels, text: str) -> bool:
    opinions = (text[slice(*point.opinion)] for point in labels.triplets if point.opinion)
    return any(len(opinion.split()) > _LONGEST_OPINION for opinion in opinions)


def sentence_spans(text: str) -> Iterator[Span]:
    return (segment.characters(0, -1) for segment in Segmenter().split({"text": text}))


def labelled_sentences(review: Record) -> Iterator[Record]:
    """By the benchmarks' conventions: named targets only, and no sentence with a clause."""
    for sentence in all_points(review, retype=True, widest=math.inf):
        labels = Labels({point: 1.0 for point in labels_of(sentence).triplets if point.target})
        if not has_clause(labels, sentence["text"]):
            yield with_labels(sentence, labels)


def all_points(review: Record, retype: bool, widest: float = _WIDEST_SPAN) -> Iterator[Record]:
    """Each sentence with its opinions. A span that is too wide or lies elsewhere is implicit."""
    text, points = review["text"], list(_trimmed(review))
    for start, end in sentence_spans(text):
        inside = Labels()
        for point in points:
            if point.opinion and start <= point.opinion[0] < end:
                target, opinion = (
                    _moved(span, text, start, retype)
                    if span and start <= span[0] and span[1] <= end
                    and len(text[slice(*span)].split()) <= widest
                    else None
                    for span in point[:2]
                )  # fmt: skip
                if opinion or widest < math.inf:
                    inside.triplets[Triplet(target, opinion, point.sentiment)] = 1.0
        yield with_labels({"text": retyped(text[start:end]) if retype else text[start:end]}, inside)


def _trimmed(review: Record) -> Iterator[Triplet]:
    for point in labels_of(review).triplets:
        if point.opinion:
            start, end = point.opinion
            degree = _DEGREE.match(review["text"][start:end])
            yield point._replace(opinion=(start + (degree.end() if degree else 0), end))


def _moved(span: Span, text: str, origin: int, retype: bool) -> Span:
    joins = [match.start() for match in _SPLIT_CONTRACTION.finditer(text, origin) if retype]
    start, end = (place - origin - sum(join < place for join in joins) for place in span)
    return start, end
