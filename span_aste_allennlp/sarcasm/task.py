"""From the probability of each span, and of OUTSIDE, to the answer of highest expected Dice."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from span_aste_allennlp.records import Labels, Record, mention_objects, text_of
from span_aste_allennlp.sarcasm.answers import answer_of, answer_word, with_answer, words_in
from span_aste_allennlp.sarcasm.scoring import count_answer, sarcasm_metrics
from span_aste_allennlp.text.pieces import Arrays
from span_aste_allennlp.text.segments import Segment
from span_aste_allennlp.triplets.scoring import Counts

Outcome = tuple[int, int, float]
"""A span's first and last word, and its probability."""


@dataclass
class SarcasmTask:
    """A network gives `spans`, their `span_probs` and each row's `outside_probs`.

    A tagger's spans are its answer already, and `spans_are_final` says so.
    """

    spans_are_final: bool = False

    def decode(self, outputs: Arrays, segments: Sequence[Segment]) -> list[Labels]:
        outcomes: list[list[Outcome]] = [[] for _ in segments]
        spans = zip(outputs["spans"].tolist(), outputs["span_probs"].tolist(), strict=True)
        for (row, first, last), probability in spans:
            outcomes[row].append((first, last, probability))
        found = []
        for row, segment in enumerate(segments):
            chosen = outcomes[row]
            if not self.spans_are_final:
                chosen = best_answer(segment.words, chosen, outputs["outside_probs"][row])
            targets = {segment.characters(a, b): p for a, b, p in chosen if a in segment.owned}
            found.append(Labels(targets=targets))
        return found

    def annotate(self, record: Record, labels: Labels) -> Record:
        text = text_of(record)
        words = (
            word for start, end in sorted(labels.targets) for word in words_in(text[start:end])
        )
        return with_answer(record, words) | {"targets": mention_objects(labels.targets, text)}

    def count(self, gold: Record, predicted: Labels) -> Counts:
        return count_answer(answer_of(gold), self.annotate(gold, predicted)["target_words"])

    def metrics(self, counts: Counts) -> dict[str, float]:
        return sarcasm_metrics(counts)


def best_answer(words: list[str], outcomes: list[Outcome], outside: float) -> list[Outcome]:
    """The runs of words to answer with, each with its likeliest word's probability; [] is OUTSIDE.

    The answers weighed are each outcome's words, and the k likeliest words for every k.
    """
    spelled = [answer_word(word) for word in words]
    kinds = list(filter(None, dict.fromkeys(spelled)))
    if not outcomes or not kinds:
        return []
    first, last, probs = np.array(outcomes).T
    positions = np.arange(len(words))
    covers = (first[:, None] <= positions) & (positions <= last[:, None])  # (outcomes, words)
    is_kind = np.array(spelled, object)[:, None] == np.array(kinds, object)  # (words, kinds)
    sets = (covers @ is_kind.astype(float)).clip(max=1)  # (outcomes, kinds)
    ranks = np.argsort(-(probs @ sets), kind="stable").argsort()
    answers = np.concatenate([sets, ranks <= np.arange(len(kinds))[:, None]])
    sizes = answers.sum(1)[:, None] + sets.sum(1)
    expected = (2 * answers @ sets.T / sizes.clip(min=1)) @ probs
    if expected.max() <= outside:
        return []
    # A word that occurs twice is marked where it is likelier.
    word_probs = (probs @ covers).clip(max=1)
    places = (word_probs[:, None] * is_kind).argmax(0)[answers[expected.argmax()] > 0]
    runs = groupby(enumerate(sorted(places.tolist())), lambda item: item[1] - item[0])
    neighbours = ([place for _, place in run] for _, run in runs)
    return [(run[0], run[-1], float(word_probs[run].max())) for run in neighbours]
