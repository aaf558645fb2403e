"""DMASTE's reviews, relabelled by rule to follow the benchmarks' conventions."""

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
_SPLIT_CONTRACTION = re.compile(r"(?<=n) (?='t\b)", re.IGNORECASE)


def retyped(text: str) -> str:
    """`doesn 't` as it was typed, so that it is split as `does n't`."""
    return _SPLIT_CONTRACTION.sub("", text)


def explicit_labels(review: Record) -> Labels:
    """Triplets with a named target, and their opinions without a leading word of degree."""
    labels = Labels()
    for target, (start, end), sentiment, *_ in labels_of(review).triplets:
        if target is not None:
            degree = _DEGREE.match(review["text"][start:end])
            opinion = (start + (degree.end() if degree else 0), end)
            labels.triplets[Triplet(target, opinion, sentiment)] = 1.0
    return labels


def has_clause(labels: Labels, text: str) -> bool:
    opinions = (text[slice(*triplet.opinion)] for triplet in labels.triplets)
    return any(len(opinion.split()) > _LONGEST_OPINION for opinion in opinions)


def sentence_spans(text: str) -> Iterator[Span]:
    return (segment.characters(0, -1) for segment in Segmenter().split({"text": text}))


def labelled_sentences(review: Record) -> Iterator[Record]:
    """Each sentence with the triplets inside it, unless one of its opinions is a clause."""
    text, labels = review["text"], explicit_labels(review)
    for start, end in sentence_spans(text):
        inside = Labels()
        for target, opinion, sentiment, *_ in labels.triplets:
            assert target is not None
            if start <= min(*target, *opinion) and max(*target, *opinion) <= end:
                moved = (_moved(span, text, start) for span in (target, opinion))
                inside.triplets[Triplet(next(moved), next(moved), sentiment)] = 1.0
        sentence = retyped(text[start:end])
        if not has_clause(inside, sentence):
            yield with_labels({"text": sentence}, inside)


def _moved(span: Span, text: str, origin: int) -> Span:
    joins = [match.start() for match in _SPLIT_CONTRACTION.finditer(text, origin)]
    start, end = (place - origin - sum(join < place for join in joins) for place in span)
    return start, end
