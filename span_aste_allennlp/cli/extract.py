"""`span-aste extract`."""

import argparse
from collections.abc import Iterable, Iterator
from functools import partial

from span_aste_allennlp.cli.shared import Subparsers, add_command, add_model_argument
from span_aste_allennlp.extractor import Extractor
from span_aste_allennlp.jobs.extraction import add_extraction_arguments, run_extraction
from span_aste_allennlp.pipeline.options import ExtractionOptions
from span_aste_allennlp.records import Record


def register(subparsers: Subparsers) -> None:
    parser = add_command(subparsers, "extract", "find the triplets in a file of texts", run)
    parser.add_argument(
        "input", metavar="IN", help="CSV, TSV, xlsx, JSON Lines or plain text; - for standard input"
    )
    parser.add_argument("-o", "--output", metavar="OUT", help="default: standard output")
    add_model_argument(parser)
    add_extraction_arguments(parser)


def run(args: argparse.Namespace) -> None:
    model_files = [args.model] if args.model else []
    run_extraction(partial(_extract, args.model), args.input, args.output, args, model_files)


def _extract(
    model: str | None, records: Iterable[Record], options: ExtractionOptions
) -> Iterator[Record]:
    """Loads only now, so that a mistake in the input or the output shows before the wait."""
    return Extractor.load(model).pipeline.extract(records, options)
