"""`allennlp train`, which checks what it can before it deletes or creates anything."""

import argparse
import json
import logging
import shutil
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from allennlp.commands import Subcommand
from allennlp.commands.train import Train, train_model
from allennlp.common import Params
from overrides import overrides

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.plugin.commands.common import without_tracebacks
from span_aste_allennlp.plugin.configs import read_config

logger = logging.getLogger(__name__)


@Subcommand.register("train", exist_ok=True)
class CarefulTrain(Train):
    @overrides
    def add_subparser(self, parser: argparse._SubParsersAction) -> argparse.ArgumentParser:  # type: ignore[type-arg]
        subparser = super().add_subparser(parser)
        subparser.set_defaults(func=without_tracebacks(_train))
        return subparser


def _train(args: argparse.Namespace) -> None:
    params, run = read_config(args.param_path, args.overrides), Path(args.serialization_dir)
    options = {
        "include_package": args.include_package,
        "file_friendly_logging": args.file_friendly_logging,
    }
    is_new = not run.exists() or not any(run.iterdir())
    if not is_new and not (args.force or args.recover):
        raise InputError(
            f"{run} is not empty; choose another folder, or give --recover to continue the run "
            "in it or --force to replace it"
        )
    if args.force and not is_new:
        _check_replaceable(run, [args.param_path, ".", *_strings(params.params)])
        _rehearse(params, options)
    try:
        train_model(
            params,
            run,
            recover=args.recover,
            force=args.force and not is_new,
            node_rank=args.node_rank,
            dry_run=args.dry_run,
            **options,
        )
    except Exception:
        if is_new and run.exists() and not any(run.glob("*.th")):
            _empty(run)  # nothing was learned, and the leftovers would block a second try
        raise
    if not args.dry_run:
        logger.info("The model is in %s", run / "model.tar.gz")


def _check_replaceable(run: Path, inputs: list[str]) -> None:
    try:
        is_run = json.loads((run / "meta.json").read_bytes()).keys() == {"version"}
    except OSError, ValueError, AttributeError:
        is_run = False
    if not (is_run and (run / "config.json").is_file()):
        raise InputError(f"{run} is not a training run, so --force won't delete it; choose another")
    for name in inputs:
        path = Path(name).expanduser()
        places = (path.resolve(), path.parent.resolve() / path.name)  # a link may lie in the run
        if any(place.is_relative_to(run.resolve()) and place.exists() for place in places):
            raise InputError(
                f"--force would delete {path.absolute()}, which this run needs; "
                f"move it out of {run}, or choose another folder"
            )


def _rehearse(params: Params, options: dict[str, Any]) -> None:
    """Read the data and build the model elsewhere, so that a mistake costs no earlier run."""
    rehearsal = params.duplicate()
    rehearsal.pop("distributed", None)
    with TemporaryDirectory() as folder:
        logging.disable(logging.WARNING)  # the real run will say it all again
        try:
            train_model(rehearsal, folder, dry_run=True, **options)
        finally:
            logging.disable(logging.NOTSET)


def _empty(folder: Path) -> None:
    for child in folder.iterdir():
        if child.is_dir():
            shutil.rmtree(child)
        else:
            child.unlink()


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)
