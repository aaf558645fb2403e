"""`span-aste extract`."""

import argparse
from functools import cache, partial

from span_aste_allennlp.cli.shared import (
    Subparsers,
    add_command,
    add_model_arguments,
    add_resume_argument,
    fingerprint_of,
    load_extractor,
)
from span_aste_allennlp.extractor import model_place
from span_aste_allennlp.formats.results.writers import RECORD_FORMATS, format_for
from span_aste_allennlp.formats.texts.options import TextOptions
from span_aste_allennlp.jobs.extraction import (
    Resumable,
    add_extraction_arguments,
    category_files,
    extract_file,
)
from span_aste_allennlp.pipeline.options import ExtractionOptions


def register(subparsers: Subparsers) -> None:
    parser = add_command(subparsers, "extract", "find the triplets in a file of texts", run)
    parser.add_argument(
        "input", metavar="IN", help="a table, JSON or plain text; - for standard input"
    )
    parser.add_argument("-o", "--output", metavar="OUT", help="default: standard output")
    add_model_arguments(parser)
    add_extraction_arguments(parser)
    add_resume_argument(parser)


def run(args: argparse.Namespace) -> None:
    reading, options = TextOptions.from_arguments(args), ExtractionOptions.from_arguments(args)
    output_format = args.output_format or format_for(args.output, RECORD_FORMATS)
    job = partial(fingerprint_of, [args.input], args, options, format=output_format)
    # It loads at the first text, so that a bad input or output shows before the wait.
    pipeline = cache(lambda: load_extractor(args).pipeline)
    extract_file(
        lambda records: pipeline().extract(records, options),
        args.input,
        args.output,
        reading=reading,
        output_format=output_format,
        other_inputs=[model_place(args.model), *category_files(args)],
        resumable=Resumable(job, args.resume),
    )
