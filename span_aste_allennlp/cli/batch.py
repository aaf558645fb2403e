"""`span-aste batch`."""

import argparse
from pathlib import Path

from span_aste_allennlp.cli.shared import Subparsers, add_command, add_model_argument, needing_extra
from span_aste_allennlp.errors import InputError
from span_aste_allennlp.formats.texts.options import TextOptions
from span_aste_allennlp.jobs.extraction import add_extraction_arguments
from span_aste_allennlp.pipeline.options import ExtractionOptions


def register(subparsers: Subparsers) -> None:
    parser = add_command(subparsers, "batch", "extract from many files on Ray", run)
    parser.add_argument(
        "inputs", nargs="+", type=Path, metavar="IN", help="JSON Lines or Parquet files, or folders"
    )
    parser.add_argument(
        "-o", "--output", required=True, type=Path, metavar="DIR", help="a new or empty folder"
    )
    add_model_argument(parser)
    parser.add_argument(
        "--address",
        metavar="HOST:PORT",
        help="a cluster to join, or auto (default: start Ray here)",
    )
    parser.add_argument("--workers", type=_count, metavar="N", help="default: as many as fit")
    parser.add_argument(
        "--cores", type=_count, default=1, metavar="N", help="for each worker (default: 1)"
    )
    parser.add_argument(
        "--part-size",
        type=_count,
        default=2000,
        metavar="N",
        help="the records in one output file, which is one worker's task (default: 2000)",
    )
    add_extraction_arguments(parser)


def run(args: argparse.Namespace) -> None:
    from span_aste_allennlp.scale.cluster import connected
    from span_aste_allennlp.scale.paths import find_shards, whole_folder

    if args.output_format not in (None, "jsonl"):
        raise InputError("batch writes JSON Lines, or Parquet for Parquet; leave --format out")
    shards = find_shards(args.inputs)
    is_local_model = args.model and Path(args.model).exists()
    model = str(Path(args.model).absolute()) if is_local_model else args.model
    local_cores = args.workers and args.workers * args.cores
    with (
        needing_extra("ray"),
        whole_folder(args.output) as (scratch, finished),
        connected(args.address, local_cores),
    ):
        from span_aste_allennlp.scale.job import run_job
        from span_aste_allennlp.scale.parts import Parts
        from span_aste_allennlp.scale.worker import Settings

        parts = Parts(scratch, finished, args.part_size, TextOptions.from_arguments(args))
        settings = Settings(model, args.cores, ExtractionOptions.from_arguments(args))
        run_job(shards, parts, settings, args.workers)


def _count(value: str) -> int:
    if not value.isdecimal() or not int(value):
        raise argparse.ArgumentTypeError(f"give a whole number from 1 up, not {value!r}")
    return int(value)
