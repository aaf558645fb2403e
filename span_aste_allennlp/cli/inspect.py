"""`span-aste inspect`."""

import argparse

from span_aste_allennlp.cli.shared import (
    Subparsers,
    add_command,
    add_sentiments_argument,
    print_json,
)


def register(subparsers: Subparsers) -> None:
    parser = add_command(subparsers, "inspect", "check labelled files and print their counts", run)
    parser.add_argument("files", metavar="FILE", nargs="+")
    parser.add_argument(
        "--max-span-width",
        type=_width,
        default=8,
        metavar="N",
        help="count spans of more words than this as over-wide (default: %(default)s)",
    )
    add_sentiments_argument(parser)


def run(args: argparse.Namespace) -> None:
    from span_aste_allennlp.summary.inspection import inspect_files

    print_json(inspect_files(args.files, args.sentiments, args.max_span_width))


def _width(value: str) -> int:
    if not value.isdecimal() or int(value) < 1:
        raise argparse.ArgumentTypeError(f"give a number of words from 1 up, not {value!r}")
    return int(value)
