"""What the subcommands have in common."""

import argparse
import json
from collections.abc import Callable, Iterable
from pathlib import Path

from span_aste_allennlp.extractor import Extractor, model_place
from span_aste_allennlp.formats import whole_file
from span_aste_allennlp.formats.texts.options import TextOptions
from span_aste_allennlp.jobs.fingerprint import Fingerprint, fingerprint
from span_aste_allennlp.jobs.packages import include_packages
from span_aste_allennlp.pipeline.options import ExtractionOptions
from span_aste_allennlp.records import SENTIMENTS

type Subparsers = argparse._SubParsersAction[argparse.ArgumentParser]
_BUNDLED = Path(__file__).parents[1] / "bundled"
# Holds training_configs/ and fixtures/. A wheel has copies, and a checkout has them at its top.
SAMPLES = _BUNDLED if (_BUNDLED / "training_configs").is_dir() else _BUNDLED.parents[1]


def add_command(
    subparsers: Subparsers, name: str, summary: str, run: Callable[[argparse.Namespace], None]
) -> argparse.ArgumentParser:
    parser = subparsers.add_parser(name, help=summary, description=summary)
    parser.set_defaults(run=run)
    return parser


def add_model_arguments(
    parser: argparse.ArgumentParser,
    devices: str = "cpu, cuda or cuda:N (default: cpu, but an archive takes a GPU if there is one)",
) -> None:
    meaning = (
        "a model.tar.gz, or an exported folder (default: the ready model, for English reviews)"
    )
    parser.add_argument("--model", metavar="M", help=meaning)
    parser.add_argument("--device", metavar="D", help=devices)
    add_package_argument(parser)


def add_package_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--include-package",
        action="append",
        default=[],
        dest="packages",
        metavar="MODULE",
        help="a module that registers the model's custom parts; may be repeated",
    )


def add_resume_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--resume", action="store_true", help="continue this command where it was stopped"
    )


def load_extractor(args: argparse.Namespace) -> Extractor:
    """With the options of `add_model_arguments`."""
    include_packages(args.packages, Path.cwd())
    return Extractor.load(args.model, args.device)


def fingerprint_of(
    inputs: Iterable[str | Path],
    args: argparse.Namespace,
    options: ExtractionOptions,
    **settings: object,
) -> Fingerprint:
    return fingerprint(
        inputs,
        model_place(args.model),
        TextOptions.from_arguments(args),
        options,
        device=args.device,
        included_packages=args.packages,
        **settings,
    )


def add_sentiments_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--sentiments",
        type=_labels,
        default=SENTIMENTS,
        metavar="A,B,C",
        help=f"the sentiment labels in use (default: {','.join(SENTIMENTS)})",
    )


def print_json(value: object) -> None:
    with whole_file(None) as stream:
        print(json.dumps(value, indent=2, ensure_ascii=False), file=stream)


def _labels(value: str) -> list[str]:
    labels = [label.strip() for label in value.split(",") if label.strip()]
    if not labels:
        raise argparse.ArgumentTypeError("give labels with commas between, such as good,bad")
    return labels
