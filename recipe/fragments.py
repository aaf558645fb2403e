"""Reviews without a verb, such as "Rude staff, cold soup", made from gold triplets.

In the gold sentences that form is nearly always praise, so a model takes it for praise too.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable

from span_aste_allennlp.records import Labels, Record, Triplet, with_labels

_COPULAS = {"is", "are", "was", "were"}
_SENTIMENTS = ("positive", "negative")
_AGREEMENT = 0.8
_ODD_ONE_SHARE = 0.2


def phrases(gold: Iterable[Record]) -> dict[str, list[tuple[str, str]]]:
    """By sentiment, the (adjective, target) pairs whose adjective seldom has another one."""
    found, uses = set(), defaultdict[str, Counter[str]](Counter)
    for record in gold:
        for triplet in record["triplets"]:
            target, opinion = triplet["target"], triplet["opinion"]
            word = opinion["text"].lower()
            uses[word][triplet["sentiment"]] += 1
            between = record["text"][target["end"] : opinion["start"]].lower().split()
            if word.isalpha() and 0 < len(between) <= 2 and between[0] in _COPULAS:
                found.add((triplet["sentiment"], word, target["text"].lower()))
    return {
        wanted: [
            (word, target)
            for sentiment, word, target in sorted(found)
            if sentiment == wanted and uses[word][wanted] >= _AGREEMENT * uses[word].total()
        ]
        for wanted in _SENTIMENTS
    }


def fragments(pairs: dict[str, list[tuple[str, str]]], count: int) -> list[Record]:
    generator = random.Random(0)

    def one() -> Record:
        text, labels, size = "", Labels(), generator.randint(1, 5)
        mostly, odd = generator.sample(_SENTIMENTS, 2)
        for index in range(size):
            sentiment = odd if generator.random() < _ODD_ONE_SHARE else mostly
            word, target = generator.choice(pairs[sentiment])
            if index:
                text += generator.choice((", ", " and ")) if index == size - 1 else ", "
            opinion = (len(text), len(text) + len(word))
            text += f"{word} {target}"
            labels.triplets[Triplet((opinion[1] + 1, len(text)), opinion, sentiment)] = 1.0
        return with_labels({"text": text + generator.choice(("", ".", "!"))}, labels)

    return [one() for _ in range(count)]
