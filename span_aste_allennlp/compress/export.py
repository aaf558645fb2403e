"""An archive to a folder that runs on ONNX Runtime."""

import logging
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from more_itertools import chunked

from span_aste_allennlp.compress.graph import to_onnx
from span_aste_allennlp.compress.quantise import Quantiser
from span_aste_allennlp.compress.teacher import soft_pipeline
from span_aste_allennlp.errors import InputError
from span_aste_allennlp.pipeline.labelling import Pipeline
from span_aste_allennlp.pipeline.task import score
from span_aste_allennlp.plugin.encoders import TransformerEncoder
from span_aste_allennlp.plugin.predictors.loading import load_predictor
from span_aste_allennlp.plugin.predictors.records import RecordPredictor
from span_aste_allennlp.records import Record, text_of
from span_aste_allennlp.runtime import folder
from span_aste_allennlp.runtime.network import OnnxNetwork
from span_aste_allennlp.triplets.decoding import TripletDecoder
from span_aste_allennlp.triplets.scoring import ratio
from span_aste_allennlp.triplets.task import TripletTask

logger = logging.getLogger(__name__)

MAX_LOSS = 0.005
_FLOAT_SHARES = (0, 1 / 12, 1 / 6, 1 / 3, 1 / 2, 3 / 4)
_EXAMPLE = ("The soup was cold and unappetising", "Great staff", "We liked the wine list")


def export(archive: str | Path, destination: Path, sample: list[Record] | None) -> None:
    """With a sample the model is quantised, and checked on it; without, it stays in float."""
    if destination.exists() and (destination.is_file() or any(destination.iterdir())):
        raise InputError(f"{destination} is not an empty folder; choose another, or remove it")
    predictor = load_predictor(archive, "cpu", tune=False, overrides={"model.precision": "float32"})
    _check_exportable(predictor, archive)
    pipeline = predictor.pipeline
    graph = to_onnx(predictor.model.network, pipeline.example(_EXAMPLE))
    content = graph.SerializeToString()
    if sample is not None:
        texts = [text_of(record) for record in sample if pipeline.segmenter.split(record)]
        loss_of = _loss_against(_running(pipeline, content), sample)
        quantiser = Quantiser(graph, map(pipeline.example, chunked(texts, 4)))
        content = _smallest_faithful(quantiser, pipeline, loss_of) or content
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
    if isinstance(task, TripletTask) and type(task.decoder).decode is not TripletDecoder.decode:
        raise InputError(f"{archive}: an exported model can use only the built-in decoder")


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


def _loss_against(exact: Pipeline, sample: list[Record]) -> Callable[[Pipeline], float]:
    """How much worse than `exact` a pipeline is on the sample, which needs no labels.

    F1 is expected F1, with the float model's probabilities as the truth: changing a triplet that
    it is sure of costs a whole one, and changing a toss-up next to nothing.
    """
    if not isinstance(exact.task, TripletTask):
        gold = [exact.task.annotate(*result) for result in exact.label(sample)]
        return lambda pipeline: 1 - score(exact.task, pipeline.label(gold))["dice"]

    beliefs = [labels.triplets for _, labels in soft_pipeline(exact).label(sample)]
    expected_gold = sum(sum(belief.values()) for belief in beliefs)
    if not expected_gold:
        raise InputError("the model finds no triplet in the sample; give --sample your own text")

    def expected_f1(pipeline: Pipeline) -> float:
        results = zip(beliefs, pipeline.label(sample), strict=True)
        chances = [belief.get(t, 0.0) for belief, (_, labels) in results for t in labels.triplets]
        return ratio(2 * sum(chances), len(chances) + expected_gold)

    best = expected_f1(exact)
    return lambda pipeline: best - expected_f1(pipeline)
