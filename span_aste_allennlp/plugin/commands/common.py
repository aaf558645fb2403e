"""What the three commands share."""

import argparse
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from allennlp.common import logging as allennlp_logging
from allennlp.common.checks import ConfigurationError

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.jobs.failures import plain_failures
from span_aste_allennlp.plugin.configs import read_overrides
from span_aste_allennlp.plugin.hardware import device_name, keep_freed_memory, one_core_a_batch
from span_aste_allennlp.plugin.predictors.loading import load_predictor
from span_aste_allennlp.plugin.predictors.records import RecordPredictor

Command = Callable[[argparse.Namespace], None]


def without_tracebacks(command: Command) -> Command:
    def run(args: argparse.Namespace) -> None:
        allennlp_logging.FILE_FRIENDLY_LOGGING = args.file_friendly_logging
        with plain_failures():
            try:
                command(args)
            except ConfigurationError as error:
                raise InputError(str(error)) from None

    return run


def add_model_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("archive_file", help="the model.tar.gz of a training run")
    parser.add_argument("input_file", help="the file to read")
    parser.add_argument("--output-file", help="write here; the file appears only once it is whole")
    parser.add_argument("--weights-file", help="use these weights instead of the archive's")
    parser.add_argument("--cuda-device", type=int, help="a GPU, or -1 for the CPU; default: best")
    parser.add_argument("--batch-size", type=int, help="at most this many sentences a batch")
    parser.add_argument("-o", "--overrides", default="", help="changes to the archive's config")
    parser.add_argument("--file-friendly-logging", action="store_true", help="plainer progress")


@contextmanager
def predictor_for(args: argparse.Namespace) -> Iterator[Any]:
    predictor = load_predictor(
        args.archive_file,
        device_name(args.cuda_device),
        getattr(args, "predictor", None),
        overrides=read_overrides(args.overrides),
        weights_file=args.weights_file,
    )
    with ExitStack() as stack:
        if isinstance(predictor, RecordPredictor):
            pipeline = predictor.pipeline
            pipeline.batch_size = args.batch_size
            if predictor.cuda_device < 0:
                keep_freed_memory()
                pipeline.workers = stack.enter_context(one_core_a_batch())
        yield predictor


def inputs_of(args: argparse.Namespace) -> list[str]:
    """The files that an output must not replace."""
    return [path for path in (args.input_file, args.archive_file, args.weights_file) if path]
