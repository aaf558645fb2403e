"""A teacher's soft labels: every triplet that it gives a chance, with that chance."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.pipeline.labelling import Pipeline
from span_aste_allennlp.text.pieces import Arrays
from span_aste_allennlp.triplets.decoding import Choice, TripletDecoder
from span_aste_allennlp.triplets.task import TripletTask

_NEGLIGIBLE = 0.02


class _SoftDecoder(TripletDecoder):
    def choose(self, outputs: Arrays, sentiments: Sequence[str]) -> list[Choice]:
        probs = outputs["pair_probs"][:, 1:]
        pairs, classes = np.nonzero(probs > _NEGLIGIBLE)
        chances = probs[pairs, classes].tolist()
        return list(zip(pairs.tolist(), classes.tolist(), chances, strict=True))


def soft_pipeline(pipeline: Pipeline) -> Pipeline:
    if not isinstance(pipeline.task, TripletTask):
        raise InputError("the teacher must be a triplet model")
    task = replace(
        pipeline.task, decoder=_SoftDecoder(remove_overlaps=False), explicit_decoder=None
    )
    return replace(pipeline, task=task)
