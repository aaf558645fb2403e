"""Fit the `points` decoder's weights on dev data, so that a confidence is a true chance."""

import argparse
import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import torch

from span_aste_allennlp import Extractor
from span_aste_allennlp.formats import read_labelled
from span_aste_allennlp.pipeline.labelling import Pipeline
from span_aste_allennlp.records import SENTIMENTS, Record, labels_of
from span_aste_allennlp.text.pieces import Arrays
from span_aste_allennlp.triplets.decoding import Choice
from span_aste_allennlp.triplets.matching import loose_pairs
from span_aste_allennlp.triplets.points import PointDecoder

_LEAST = 0.1  # of a point's confidence under the default weights; the rest never come near passing


@dataclass
class _Recorder(PointDecoder):
    """Keeps each point's features, under its confidence, by which its triplet is found again."""

    features: dict[float, list[float]] = field(default_factory=dict)

    def choose(self, outputs: Arrays, sentiments: Sequence[str]) -> list[Choice]:
        for _, sentiment, is_first, own, sentence in self.points(outputs):
            values, blank = [own, sentence, 1.0], [0.0] * 3
            offsets = np.eye(len(sentiments))[sentiment, 1:].tolist()
            confidence = self.confidence(sentiments[sentiment], is_first, own, sentence)
            self.features[confidence] = (values + blank if is_first else blank + values) + offsets
        return super().choose(outputs, sentiments)


def fit(pipeline: Pipeline, gold: list[Record]) -> dict[str, object]:
    """A logistic regression on whether each point is right by the loose match."""
    # Distinct offsets keep equal probabilities of two sentiments from sharing a confidence.
    recorder = _Recorder(_LEAST, offsets={name: 1e-6 * i for i, name in enumerate(SENTIMENTS)})
    task = replace(pipeline.task, decoder=recorder)  # type: ignore[type-var]
    rows, outcomes = [], []
    for record, found in replace(pipeline, task=task).label(gold):
        right = set(loose_pairs(labels_of(record).triplets, found.triplets).values())
        rows += [recorder.features[confidence] for confidence in found.triplets.values()]
        outcomes += [float(triplet in right) for triplet in found.triplets]
    inputs, wanted = torch.tensor(rows), torch.tensor(outcomes)
    weights = torch.zeros(inputs.size(1), requires_grad=True)
    optimiser = torch.optim.LBFGS([weights], max_iter=200, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        value = torch.nn.functional.binary_cross_entropy_with_logits(inputs @ weights, wanted)
        value.backward()
        return value

    optimiser.step(loss)
    fitted = [round(weight, 2) for weight in weights.tolist()]
    return {
        "first_weights": fitted[:3],
        "later_weights": fitted[3:6],
        "offsets": dict(zip(SENTIMENTS[1:], fitted[6:], strict=True)),
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m recipe.calibrate", description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("dev", type=Path, nargs="+")
    args = parser.parse_args()
    gold = [
        {key: record[key] for key in ("text", "triplets")}
        for path in args.dev
        for record, _ in read_labelled(path)
    ]
    print(json.dumps(fit(Extractor.load(args.model).pipeline, gold)))


if __name__ == "__main__":
    main()
