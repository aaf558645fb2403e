"""What the subcommands have in common."""

import argparse
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.formats import whole_file
from span_aste_allennlp.records import SENTIMENTS

type Subparsers = argparse._SubParsersAction[argparse.ArgumentParser]
BUNDLED = Path(__file__).parent.parent / "bundled"


def add_command(
    subparsers: Subparsers, name: str, summary: str, run: Callable[[argparse.Namespace], None]
) -> argparse.ArgumentParser:
    parser = subparsers.add_parser(name, help=summary, description=summary)
    parser.set_defaults(run=run)
    return parser


def add_model_argument(parser: argparse.ArgumentParser) -> None:
    meaning = (
        "a model.tar.gz, or an exported folder (default: the ready model, for English reviews)"
    )
    parser.add_argument("--model", metavar="M", help=meaning)


def add_sentiments_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--sentiments",
        type=_labels,
        default=SENTIMENTS,
        metavar="A,B,C",
        help=f"the sentiment labels in use (default: {','.join(SENTIMENTS)})",
    )


@contextmanager
def needing_extra(extra: str) -> Iterator[None]:
    """For imports that work only once an extra is installed."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise InputError(
            f"this command needs {error.name}; in the project's folder, "
            f"run: pip install '.[{extra}]'"
        ) from None


def print_json(value: object) -> None:
    with whole_file(None) as stream:
        print(json.dumps(value, indent=2, ensure_ascii=False), file=stream)


def _labels(value: str) -> list[str]:
    labels = [label.strip() for label in value.split(",") if label.strip()]
    if not labels:
        raise argparse.ArgumentTypeError("give labels with commas between, such as good,bad")
    return labels
