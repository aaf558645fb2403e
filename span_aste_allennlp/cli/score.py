"""`span-aste score`."""

import argparse

from span_aste_allennlp.cli.shared import (
    Subparsers,
    add_command,
    add_sentiments_argument,
    print_json,
)
from span_aste_allennlp.summary.comparison import score_files


def register(subparsers: Subparsers) -> None:
    parser = add_command(subparsers, "score", "score predictions against gold labels", run)
    parser.add_argument("gold", metavar="GOLD")
    parser.add_argument("predicted", metavar="PREDICTED")
    add_sentiments_argument(parser)


def run(args: argparse.Namespace) -> None:
    print_json(score_files(args.gold, args.predicted, args.sentiments))
