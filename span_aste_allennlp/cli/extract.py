"""`span-aste extract`."""

import argparse
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from span_aste_allennlp.cli.shared import Subparsers, add_command, add_model_argument
from span_aste_allennlp.jobs import add_extraction_arguments, run_extraction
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
    run_extraction(_LoadedOnUse(args.model), args.input, args.output, args, model_files)


@dataclass
class _LoadedOnUse:
    """Lets a mistake in the input or the output show before the wait for the model."""

    model: str | None

    def extract(self, items: Iterable[Record], **options: Any) -> Iterator[Record]:
        from span_aste_allennlp.extractor import Extractor

        return Extractor.load(self.model).extract(items, **options)
