"""A network's probabilities to triplets with character offsets."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from span_aste_allennlp.records import Labels, Span, Triplet, overlap
from span_aste_allennlp.text.pieces import Arrays
from span_aste_allennlp.text.segments import Segment

INVALID, TARGET, OPINION = range(3)
"""The mention classes. In a pair's probabilities too, class 0 is invalid."""

type Choice = tuple[int, int, float]
"""The index of a pair and of its sentiment, and the confidence."""


@dataclass
class TripletDecoder:
    """
    `threshold`: a pair is a triplet when its likeliest sentiment reaches this. Without one, that
    sentiment must be likelier than "invalid", as in the paper.
    `remove_overlaps`: of triplets whose targets and opinions both overlap, keep the likeliest.
    """

    threshold: float | None = None
    remove_overlaps: bool = True

    def decode(
        self, outputs: Arrays, segments: Sequence[Segment], sentiments: Sequence[str]
    ) -> list[Labels]:
        found = [Labels() for _ in segments]
        mentions = zip(outputs["mentions"].tolist(), outputs["mention_probs"].tolist(), strict=True)
        mention_probs: dict[tuple[int, Span], list[float]] = {}
        for (row, first, last), probs in mentions:
            span, role = segments[row].characters(first, last), probs.index(max(probs))
            mention_probs[row, span] = probs
            if role != INVALID and first in segments[row].owned:
                spans = found[row].targets if role == TARGET else found[row].opinions
                spans[span] = probs[role]

        targets, opinions = (located(outputs[pool], segments) for pool in ("targets", "opinions"))
        for row, _, target in targets:
            found[row].target_pool.add(target)
        for row, _, opinion in opinions:
            found[row].opinion_pool.add(opinion)

        for pair, sentiment, confidence in self.choose(outputs, sentiments):
            target_index, opinion_index = outputs["pairs"][pair].tolist()
            row, target_word, target = targets[target_index]
            _, opinion_word, opinion = opinions[opinion_index]
            labels, segment = found[row], segments[row]
            sentence = segment.characters(0, -1)
            triplet = Triplet(target, opinion, sentiments[sentiment], sentence=sentence)
            word = opinion_word if opinion else target_word if target else segment.owned.start
            if word not in segment.owned or (
                self.remove_overlaps and any(_clash(triplet, kept) for kept in labels.triplets)
            ):
                continue
            labels.triplets[triplet] = confidence
            # A triplet's spans are listed even where the mention module alone doubted them.
            if opinion is not None:
                labels.opinions.setdefault(opinion, mention_probs[row, opinion][OPINION])
            if target is not None:
                labels.targets.setdefault(target, mention_probs[row, target][TARGET])
        return found

    def choose(self, outputs: Arrays, sentiments: Sequence[str]) -> list[Choice]:
        """The pairs that are triplets, the most confident first."""
        probs = outputs["pair_probs"]
        confidence = probs[:, 1:].max(axis=1)
        bar = probs[:, INVALID] if self.threshold is None else self.threshold
        kept = np.flatnonzero(confidence > bar)
        kept = kept[np.argsort(-confidence[kept], kind="stable")]
        likeliest = probs[kept, 1:].argmax(axis=1).tolist()
        return list(zip(kept.tolist(), likeliest, confidence[kept].tolist(), strict=True))


def about(labels: Labels, wanted: Sequence[Span]) -> Labels:
    """Only the triplets whose target touches a wanted span, given with that span as target."""
    result = Labels()
    for triplet in sorted(labels.triplets, key=labels.triplets.__getitem__, reverse=True):
        for span in wanted:
            if triplet.target is None or not overlap(triplet.target, span):
                continue
            if not any(kept[:2] == (span, triplet.opinion) for kept in result.triplets):
                result.triplets[triplet._replace(target=span)] = labels.triplets[triplet]
                if triplet.opinion is not None:
                    result.opinions[triplet.opinion] = labels.opinions[triplet.opinion]
    result.targets = dict.fromkeys(wanted, 1.0)
    return result


def located(pool: np.ndarray, segments: Sequence[Segment]) -> list[tuple[int, int, Span | None]]:
    """Each span's row, first word and characters."""
    return [
        (row, first, None if first < 0 else segments[row].characters(first, last))
        for row, first, last in pool.tolist()
    ]


def _clash(first: Triplet, second: Triplet) -> bool:
    """One opinion is about something named or about something implicit, not both."""
    same_target = not (first.target and second.target) or overlap(first.target, second.target)
    if first.opinion and second.opinion:
        return same_target and overlap(first.opinion, second.opinion)
    is_alike = first.sentiment == second.sentiment and bool(first.target) == bool(second.target)
    return same_target and is_alike
