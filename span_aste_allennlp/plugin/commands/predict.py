"""`allennlp predict`: JSON Lines in input order, batched by length."""

import argparse
from typing import Any

from allennlp.commands import Subcommand
from allennlp.common.util import lazy_groups_of
from overrides import overrides

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.formats import whole_file
from span_aste_allennlp.formats.files.source import open_source
from span_aste_allennlp.jobs.extraction import add_extraction_arguments, run_extraction
from span_aste_allennlp.plugin.commands.common import (
    add_model_arguments,
    inputs_of,
    predictor_for,
    without_tracebacks,
)
from span_aste_allennlp.plugin.predictors.records import RecordPredictor


@Subcommand.register("predict", exist_ok=True)
class Predict(Subcommand):
    @overrides(check_signature=False)
    def add_subparser(self, parser):  # type: ignore[no-untyped-def]
        summary = "Use a trained model to make predictions."
        subparser = parser.add_parser(self.name, description=summary, help=summary)
        add_model_arguments(subparser)
        add_extraction_arguments(subparser)
        subparser.add_argument("--predictor", help="a registered predictor other than the model's")
        for flag in ("--silent", "--use-dataset-reader"):
            subparser.add_argument(flag, action="store_true", help="accepted; changes nothing")
        subparser.set_defaults(func=without_tracebacks(_predict))
        return subparser


def _predict(args: argparse.Namespace) -> None:
    with predictor_for(args) as predictor:
        if isinstance(predictor, RecordPredictor):
            extract = predictor.pipeline.extract
            run_extraction(extract, args.input_file, args.output_file, args, inputs_of(args))
        else:
            _predict_with_other_model(predictor, args)


def _predict_with_other_model(predictor: Any, args: argparse.Namespace) -> None:
    """Its predictor alone knows what a line holds."""
    with (
        open_source(args.input_file) as source,
        whole_file(args.output_file, inputs_of(args)) as stream,
    ):
        for lines in lazy_groups_of(source.filled_lines(), args.batch_size or 1):
            batch = []
            for line, where in lines:
                try:
                    batch.append(predictor.load_line(line))
                except ValueError as error:
                    raise InputError(f"{where}: {error}; mend or remove the line") from None
            stream.writelines(map(predictor.dump_line, predictor.predict_batch_json(batch)))
