"""`span-aste export`."""

import argparse
from itertools import islice
from pathlib import Path

from span_aste_allennlp.cli.shared import SAMPLES, Subparsers, add_command, add_package_argument
from span_aste_allennlp.errors import needing_extra
from span_aste_allennlp.formats import read_texts
from span_aste_allennlp.formats.texts.options import TextOptions
from span_aste_allennlp.jobs.packages import include_packages

_SAMPLE_RECORDS = 1000


def register(subparsers: Subparsers) -> None:
    parser = add_command(subparsers, "export", "make a fast model that needs no torch", run)
    parser.add_argument("archive", metavar="ARCHIVE")
    parser.add_argument("folder", metavar="DIR", type=Path)
    parser.add_argument("--float", action="store_true", help="do not quantise to int8")
    parser.add_argument(
        "--sample",
        metavar="FILE",
        default=SAMPLES / "fixtures/reviews/train.jsonl",
        help="texts like yours, to set and check the int8 scales (default: bundled reviews)",
    )
    TextOptions.add_arguments(parser)
    add_package_argument(parser)


def run(args: argparse.Namespace) -> None:
    entries = islice(read_texts(args.sample, TextOptions.from_arguments(args)), _SAMPLE_RECORDS)
    sample = None if args.float else [record for record, _ in entries]
    with needing_extra("export"):
        from span_aste_allennlp.compress.export import export
    include_packages(args.packages, Path.cwd())
    export(args.archive, args.folder, sample)
