"""`span-aste baseline`."""

import argparse

from span_aste_allennlp.cli.shared import Subparsers, add_command
from span_aste_allennlp.formats.results.writers import RECORD_FORMATS
from span_aste_allennlp.jobs.extraction import extract_file
from span_aste_allennlp.pipeline.own_keys import with_own_keys_aside
from span_aste_allennlp.records import text_of
from span_aste_allennlp.sarcasm.answers import with_answer
from span_aste_allennlp.sarcasm.baselines import BASELINES


def register(subparsers: Subparsers) -> None:
    parser = add_command(subparsers, "baseline", "find sarcasm targets by a fixed rule", run)
    parser.add_argument("rule", choices=BASELINES)
    parser.add_argument("input", metavar="IN")
    parser.add_argument("-o", "--output", metavar="OUT", help="default: standard output")
    parser.add_argument("--format", choices=RECORD_FORMATS)


def run(args: argparse.Namespace) -> None:
    rule = BASELINES[args.rule]
    extract_file(
        lambda records: (
            with_answer(with_own_keys_aside(record), rule(text_of(record))) for record in records
        ),
        args.input,
        args.output,
        output_format=args.format,
    )
