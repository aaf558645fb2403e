"""`span-aste batch`."""

import argparse
from pathlib import Path

from span_aste_allennlp.cli.shared import (
    Subparsers,
    add_command,
    add_model_arguments,
    add_resume_argument,
    fingerprint_of,
)
from span_aste_allennlp.errors import InputError, needing_extra
from span_aste_allennlp.extractor import model_place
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
    add_model_arguments(parser, "cpu, or cuda to give the workers GPUs (default: cpu)")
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
    add_resume_argument(parser)


def run(args: argparse.Namespace) -> None:
    from span_aste_allennlp.scale.cluster import connected
    from span_aste_allennlp.scale.paths import find_shards, whole_folder

    if args.output_format not in (None, "jsonl"):
        raise InputError("batch writes JSON Lines, or Parquet for Parquet; leave --format out")
    if args.device not in (None, "cpu", "cuda"):
        raise InputError(
            f"batch takes the device cpu or cuda, not {args.device!r}; Ray hands out the GPUs, "
            "and CUDA_VISIBLE_DEVICES limits which"
        )
    shards = find_shards(args.inputs)
    options = ExtractionOptions.from_arguments(args)
    model = args.model and model_place(args.model)
    job = fingerprint_of(shards, args, options, part_size=args.part_size)
    local_cores = args.workers and args.workers * args.cores
    with whole_folder(args.output, job, args.resume) as workspace:
        if workspace is None:
            return
        with needing_extra("ray"), connected(args.address, local_cores, args.device == "cuda"):
            from span_aste_allennlp.scale.job import run_job
            from span_aste_allennlp.scale.parts import Parts
            from span_aste_allennlp.scale.worker import Settings

            parts = Parts(workspace.files, args.part_size, TextOptions.from_arguments(args))
            settings = Settings(model, args.cores, options, args.device or "cpu", args.packages)
            run_job(shards, parts, settings, args.workers, workspace.keep)


def _count(value: str) -> int:
    if not value.isdecimal() or not int(value):
        raise argparse.ArgumentTypeError(f"give a whole number from 1 up, not {value!r}")
    return int(value)
