"""An archive to a folder that runs on ONNX Runtime."""

import logging
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from more_itertools import chunked
from onnx import ModelProto

from span_aste_allennlp.compress.graph import to_onnx
from span_aste_allennlp.compress.quantise import Quantiser
from span_aste_allennlp.compress.teacher import soft_pipeline
from span_aste_allennlp.errors import InputError
from span_aste_allennlp.pipeline.labelling import Pipeline
from span_aste_allennlp.pipeline.task import score
from span_aste_allennlp.plugin.encoders import TransformerEncoder
from span_aste_allennlp.plugin.parts import Decoder
from span_aste_allennlp.plugin.predictors.loading import load_predictor
from span_aste_allennlp.plugin.predictors.records import RecordPredictor
from span_aste_allennlp.records import Labels, Record, text_of
from span_aste_allennlp.runtime import folder
from span_aste_allennlp.runtime.network import OnnxNetwork
from span_aste_allennlp.text.leaks import LeakFilter, sentence_key
from span_aste_allennlp.triplets.scoring import ratio
from span_aste_allennlp.triplets.task import TripletTask

logger = logging.getLogger(__name__)

MAX_LOSS = 0.005
MIN_EVIDENCE = round(1 / MAX_LOSS)
"""With fewer answers to compare, the check could not see a loss of that size."""
_CALIBRATE_EVERY = 4  # of the sample's texts; the rest are for the check
_FLOAT_SHARES = (0, 1 / 12, 1 / 6, 1 / 3, 1 / 2, 3 / 4)
_EXAMPLE = ("The soup was cold and unappetising", "Great staff", "We liked the wine list")


class _Check(NamedTuple):
    loss_of: Callable[[Pipeline], float]
    evidence: int
    unit: str


def export(archive: str | Path, destination: Path, sample: list[Record] | None) -> None:
    """The model is quantised on a part of the sample and checked on the rest, or stays in float."""
    if destination.exists() and (destination.is_file() or any(destination.iterdir())):
        raise InputError(f"{destination} is not an empty folder; choose another, or remove it")
    predictor = load_predictor(archive, "cpu", tune=False, overrides={"model.precision": "float32"})
    _check_exportable(predictor, archive)
    pipeline = predictor.pipeline
    graph = to_onnx(predictor.model.network, pipeline.example(_EXAMPLE))
    content = graph.SerializeToString()
    if sample is not None:
        content = _checked_int8(graph, _running(pipeline, content), sample) or content
    destination.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=destination.parent) as scratch:
        partial = Path(scratch, "model")
        partial.mkdir()
        folder.save(pipeline, content, partial)
        partial.replace(destination)


def _check_exportable(predictor: RecordPredictor, archive: str | Path) -> None:
    if not isinstance(predictor, RecordPredictor) or not (
        isinstance(predictor.model.network.encoder, TransformerEncoder)
        and not getattr(predictor.model.task, "spans_are_final", False)
    ):
        raise InputError(f"{archive}: only a span model over a transformer can be exported")
    task = predictor.model.task
    decoders = (task.decoder, task.explicit_decoder) if isinstance(task, TripletTask) else ()
    if any(decoder and type(decoder).__module__ != Decoder.__module__ for decoder in decoders):
        raise InputError(f"{archive}: an exported model can use only a built-in decoder")


def _checked_int8(graph: ModelProto, exact: Pipeline, sample: list[Record]) -> bytes | None:
    calibration, held_out = _divided([r for r in sample if exact.segmenter.split(r)])
    check = _check_against(exact, held_out)
    if check.evidence < MIN_EVIDENCE:
        logger.warning(
            "The model stays in float: checking int8 takes %d %s, and the sample's %d held-out "
            "texts give %d. For int8, give --sample more texts of the kind that the model reads.",
            *(MIN_EVIDENCE, check.unit, len(held_out), check.evidence),
        )
        return None
    logger.info(
        "Setting the int8 scales on %d texts, and checking them on %d others, which give %d %s.",
        *(len(calibration), len(held_out), check.evidence, check.unit),
    )
    quantiser = Quantiser(graph, map(exact.example, chunked(calibration, 4)))
    return _smallest_faithful(quantiser, exact, check.loss_of)


def _divided(sample: list[Record]) -> tuple[list[str], list[Record]]:
    """Texts to calibrate on, and records that hold none of their sentences. Copies count once."""
    distinct = list({sentence_key(text_of(record)): record for record in sample}.values())
    calibration = [text_of(record) for record in distinct[::_CALIBRATE_EVERY]]
    seen = LeakFilter(calibration)
    rest = (record for index, record in enumerate(distinct) if index % _CALIBRATE_EVERY)
    return calibration, [record for record in rest if not seen.leaks(text_of(record))]


def _smallest_faithful(
    quantiser: Quantiser, pipeline: Pipeline, loss_of: Callable[[Pipeline], float]
) -> bytes | None:
    total = len(quantiser.by_harm)
    for kept in dict.fromkeys(round(share * total) for share in _FLOAT_SHARES):
        content = quantiser.quantised(quantiser.by_harm[:kept]).SerializeToString()
        loss = loss_of(_running(pipeline, content))
        logger.info("%d of %d matrices in float: %.2f points lost", kept, total, 100 * loss)
        if loss <= MAX_LOSS:
            return content
    logger.warning("int8 costs this model too much, so it stays in float")
    return None


def _running(pipeline: Pipeline, graph: bytes) -> Pipeline:
    network = OnnxNetwork(graph)
    return replace(pipeline, network=network, **network.batching)


def _check_against(exact: Pipeline, sample: list[Record]) -> _Check:
    """How much worse than `exact` a pipeline is on the sample, which needs no labels.

    F1 is expected F1, with the float model's probabilities as the truth: changing a triplet that
    it is sure of costs a whole one, and changing a toss-up next to nothing.
    """
    if not isinstance(exact.task, TripletTask):
        gold = [exact.task.annotate(*result) for result in exact.label(sample)]
        return _Check(
            lambda pipeline: 1 - score(exact.task, pipeline.label(gold))["dice"],
            len(gold),
            "answers",
        )

    beliefs = [labels.triplets for _, labels in soft_pipeline(exact).label(sample)]
    expected_gold = sum(sum(belief.values()) for belief in beliefs)

    def expected_f1(found: list[Labels]) -> float:
        results = zip(beliefs, found, strict=True)
        chances = [belief.get(t, 0.0) for belief, labels in results for t in labels.triplets]
        return ratio(2 * sum(chances), len(chances) + expected_gold)

    def found_by(pipeline: Pipeline) -> list[Labels]:
        return [labels for _, labels in pipeline.label(sample)]

    found = found_by(exact)
    best, count = expected_f1(found), sum(len(labels.triplets) for labels in found)
    return _Check(lambda pipeline: best - expected_f1(found_by(pipeline)), count, "triplets")
