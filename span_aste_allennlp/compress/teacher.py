"""A teacher's soft labels: every triplet that it gives a chance, with that chance."""

from dataclasses import replace

import numpy as np

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.pipeline.labelling import Pipeline
from span_aste_allennlp.text.pieces import Arrays
from span_aste_allennlp.triplets.decoding import TripletDecoder
from span_aste_allennlp.triplets.task import TripletTask

_NEGLIGIBLE = 0.02


class _SoftDecoder(TripletDecoder):
    def likely_pairs(self, outputs: Arrays) -> list[tuple[int, int, int, float]]:
        probs = outputs["pair_probs"][:, 1:]
        pairs, sentiments = np.nonzero(probs > _NEGLIGIBLE)
        targets, opinions = outputs["pairs"][pairs].T.tolist()
        chances = probs[pairs, sentiments].tolist()
        return list(zip(targets, opinions, sentiments.tolist(), chances, strict=True))


def soft_pipeline(pipeline: Pipeline) -> Pipeline:
    if not isinstance(pipeline.task, TripletTask):
        raise InputError("the teacher must be a triplet model")
    task = replace(pipeline.task, decoder=_SoftDecoder(remove_overlaps=False))
    return replace(pipeline, task=task)
