"""`span-aste serve`."""

import argparse

from span_aste_allennlp.cli.shared import (
    Subparsers,
    add_command,
    add_model_arguments,
    load_extractor,
)
from span_aste_allennlp.errors import needing_extra


def register(subparsers: Subparsers) -> None:
    parser = add_command(subparsers, "serve", "extract over HTTP", run)
    add_model_arguments(parser)
    parser.add_argument(
        "--port", type=int, default=8000, metavar="P", help="default: 8000; 0 takes a free one"
    )
    parser.add_argument(
        "--host", default="127.0.0.1", help="default: 127.0.0.1, which is this machine only"
    )


def run(args: argparse.Namespace) -> None:
    with needing_extra("serve"):
        from span_aste_allennlp.server.listening import serve

    serve(lambda: load_extractor(args), args.host, args.port)
