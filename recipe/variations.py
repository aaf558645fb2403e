"""New sentences in the benchmarks' style, for the teacher to label."""

import random
from collections import defaultdict

from span_aste_allennlp.records import Record, Span, labels_of

_JOINED_SHARE = 0.3
_SWAPPED_SHARE = 0.6
_LINKS = (" , ", " , and ", " and ", " , but ", " but ", " - ", " ")


def variations(gold: list[Record], count: int) -> list[Record]:
    """Labelled sentences with other sentences' targets and opinions, some joined in twos."""
    generator = random.Random(0)
    phrases = defaultdict(list)
    for record in gold:
        for span, kind in _kinds(record).items():
            phrases[kind].append(record["text"][slice(*span)])

    def varied(record: Record) -> str:
        text, limit = record["text"], len(record["text"])
        for (start, end), kind in sorted(_kinds(record).items(), reverse=True):
            if end <= limit and generator.random() < _SWAPPED_SHARE:
                text, limit = text[:start] + generator.choice(phrases[kind]) + text[end:], start
        return text

    short = [record for record in gold if len(record["text"].split()) <= 14]

    def one() -> str:
        if generator.random() > _JOINED_SHARE:
            return varied(generator.choice(gold))
        first, second = map(varied, generator.choices(short, k=2))
        return first.rstrip(" .!") + generator.choice(_LINKS) + second

    return [{"text": one()} for _ in range(count)]


def _kinds(record: Record) -> dict[Span, str]:
    """Each span's kind: a target, or an opinion after a given word, which keeps the grammar."""
    labels = labels_of(record)
    opinions = {
        span: str(record["text"][: span[0]].lower().split()[-1:]) for span in labels.opinions
    }
    return dict.fromkeys(labels.targets, "target") | opinions
