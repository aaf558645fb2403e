"""The `span-aste` command."""

import argparse
import logging
from collections.abc import Sequence

from span_aste_allennlp.cli import (
    baseline,
    batch,
    convert,
    distill,
    export,
    extract,
    init,
    inspect,
    report,
    score,
    serve,
)
from span_aste_allennlp.jobs.failures import plain_failures
from span_aste_allennlp.version import VERSION

# Each has `register(subparsers)`, and keeps heavy imports inside the function that it runs.
SUBCOMMANDS = (
    extract,
    report,
    serve,
    batch,
    init,
    inspect,
    score,
    convert,
    export,
    distill,
    baseline,
)


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        prog="span-aste",
        description="Find targets, opinions and sentiments in text, and work with labelled files.",
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {VERSION}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for subcommand in SUBCOMMANDS:
        subcommand.register(subparsers)
    logging.basicConfig(format="%(message)s")
    logging.getLogger("span_aste_allennlp").setLevel(logging.INFO)
    with plain_failures():
        args = parser.parse_args(argv)
        args.run(args)
