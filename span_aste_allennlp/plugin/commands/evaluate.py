"""`allennlp evaluate`: the metrics of what `allennlp predict` would write, as one JSON object."""

import argparse
import json
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any, TextIO

from allennlp.commands import Subcommand
from allennlp.common import Tqdm
from allennlp.common.file_utils import cached_path
from allennlp.common.util import sanitize
from allennlp.data.data_loaders import SimpleDataLoader
from allennlp.training.util import evaluate
from overrides import overrides

from span_aste_allennlp.formats import whole_file, write_jsonl
from span_aste_allennlp.pipeline.labelling import Pipeline
from span_aste_allennlp.pipeline.task import score
from span_aste_allennlp.plugin.commands.common import (
    add_model_arguments,
    inputs_of,
    predictor_for,
    without_tracebacks,
)
from span_aste_allennlp.plugin.predictors.records import RecordPredictor
from span_aste_allennlp.records import Labels, Record


@Subcommand.register("evaluate", exist_ok=True)
class Evaluate(Subcommand):
    @overrides(check_signature=False)
    def add_subparser(self, parser):  # type: ignore[no-untyped-def]
        summary = "Score a trained model on a labelled file."
        subparser = parser.add_parser(self.name, description=summary, help=summary)
        add_model_arguments(subparser)
        subparser.add_argument("--predictions-output-file", help="write the predictions here too")
        subparser.set_defaults(func=without_tracebacks(_evaluate))
        return subparser


def _evaluate(args: argparse.Namespace) -> None:
    path = cached_path(args.input_file)
    with ExitStack() as stack:
        metrics_file, predictions_file = (
            stack.enter_context(whole_file(name, inputs_of(args))) if name else None
            for name in (args.output_file, args.predictions_output_file)
        )
        predictor = stack.enter_context(predictor_for(args))
        if isinstance(predictor, RecordPredictor):
            pipeline = predictor.pipeline
            gold = [record for record, _ in predictor._dataset_reader.labelled(path)]
            metrics = score(pipeline.task, _labelled(pipeline, gold, predictions_file))
        else:
            metrics = _evaluate_other_model(predictor, path, args.batch_size or 32)
        report = json.dumps(metrics, indent=2)
        if metrics_file is not None:
            print(report, file=metrics_file)
    print(report)


def _labelled(
    pipeline: Pipeline, gold: list[Record], predictions_file: TextIO | None
) -> Iterator[tuple[Record, Labels]]:
    for record, labels in Tqdm.tqdm(pipeline.label(gold), total=len(gold), unit=" records"):
        if predictions_file is not None:
            write_jsonl([pipeline.task.annotate(record, labels)], predictions_file)
        yield record, labels


def _evaluate_other_model(predictor: Any, path: str, batch_size: int) -> dict[str, Any]:
    model, instances = predictor._model, list(predictor._dataset_reader.read(path))
    loader = SimpleDataLoader(instances, batch_size, vocab=model.vocab)
    return sanitize(evaluate(model, loader, predictor.cuda_device))
