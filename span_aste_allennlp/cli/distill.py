"""`span-aste distill`."""

import argparse
from pathlib import Path

from span_aste_allennlp.cli.shared import SAMPLES, Subparsers, add_command, add_package_argument
from span_aste_allennlp.errors import InputError, needing_extra
from span_aste_allennlp.formats import read_texts
from span_aste_allennlp.formats.texts.options import TextOptions
from span_aste_allennlp.jobs.packages import include_packages


def register(subparsers: Subparsers) -> None:
    parser = add_command(subparsers, "distill", "teach a small model from a large one", run)
    parser.add_argument("teacher", metavar="TEACHER", help="a model.tar.gz, or an exported folder")
    parser.add_argument("texts", metavar="TEXT", nargs="+", help="files of unlabelled text")
    parser.add_argument("-s", "--serialization-dir", required=True, type=Path, dest="folder")
    TextOptions.add_arguments(parser)
    files = {"nargs": "+", "default": [], "metavar": "FILE"}
    for flag, meaning in (
        ("--labelled", "gold files to learn from as well"),
        ("--dev", "gold files that choose the epoch; kept out of training"),
        ("--held-out", "test files to keep out of training"),
    ):
        parser.add_argument(flag, help=meaning, **files)  # type: ignore[arg-type]
    parser.add_argument("--config", default=str(SAMPLES / "training_configs/student.jsonnet"))
    parser.add_argument("-o", "--overrides", default="", help="changes to the student's config")
    add_package_argument(parser)


def run(args: argparse.Namespace) -> None:
    # Labelling may take hours, so what would stop the training after it is checked first.
    if args.folder.exists() and any(args.folder.iterdir()):
        raise InputError(f"{args.folder} is not empty; choose another folder")
    for path in (args.config, *args.labelled, *args.dev, *args.held_out):
        Path(path).stat()
    records = [
        record
        for path in args.texts
        for record, _ in read_texts(path, TextOptions.from_arguments(args))
    ]
    with needing_extra("train"):
        from span_aste_allennlp.compress.distill import train_student, write_soft_labels
    include_packages(args.packages, Path.cwd())
    labels = Path(f"{args.folder.absolute()}.teacher.jsonl")
    sentiments = write_soft_labels(args.teacher, records, labels, args.texts)
    files = [str(labels), *args.labelled]
    status = train_student(
        args.config,
        args.folder,
        files,
        args.dev,
        args.held_out,
        sentiments,
        args.overrides,
        args.packages,
    )
    if status:
        raise SystemExit(status)
