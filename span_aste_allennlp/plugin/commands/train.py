"""`allennlp train`, which checks what it can before it deletes or creates anything."""

import argparse
import json
import logging
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from allennlp._files import NO_ROOM, PARTIAL_FILES
from allennlp.commands import Subcommand
from allennlp.commands.train import Train, train_model
from allennlp.common import Params
from allennlp.data.data_loaders import WorkerError
from overrides import overrides
from torch.multiprocessing.spawn import ProcessRaisedException

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.plugin.commands.common import without_tracebacks
from span_aste_allennlp.plugin.configs import read_config

logger = logging.getLogger(__name__)

_DISCARDED = "discarded-config.json"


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
    if args.force and args.recover:
        raise InputError("give --recover to continue a run or --force to replace it, not both")
    is_new = not _has_begun(run)
    if not is_new and not (args.force or args.recover):
        raise InputError(
            f"{run} is not empty; choose another folder, or give --recover to continue the run "
            "in it or --force to replace it"
        )
    inputs = [args.param_path, *_strings(params.params)]
    if args.force and not is_new:
        _check_is_run(run)
        _check_holds_no_input(run, [".", *inputs])
        _rehearse(params, options)
        _discard(run)
    elif is_new and any(run.glob("*")):
        _check_holds_no_input(run, inputs)
        _discard(run)
    if args.recover and is_new:
        logger.info("%s holds nothing to recover, so the run starts from its beginning.", run)
    recover = args.recover and not is_new
    if recover and (run / "config.json").exists():
        _remove(list(run.rglob(PARTIAL_FILES)))
    try:
        with _explaining_failures():
            train_model(
                params, run, recover, node_rank=args.node_rank, dry_run=args.dry_run, **options
            )
    except Exception:
        if is_new and not any(run.glob("*.th")):
            _discard(run)  # nothing was learned, and the leftovers would block a second try
        raise
    if not args.dry_run:
        logger.info("The model is in %s", run / "model.tar.gz")


@contextmanager
def _explaining_failures() -> Iterator[None]:
    try:
        try:
            yield
        except (ProcessRaisedException, WorkerError) as error:
            raise _as_raised_in_worker(error) from None
    except OSError as error:
        if error.errno not in NO_ROOM:
            raise
        remedy = "make room, then run the same command with --recover"
        raise OSError(error.errno, f"{error.strerror}; {remedy}", error.filename) from None


def _as_raised_in_worker(error: Exception) -> Exception:
    """All that comes back from another process is the text of its traceback."""
    text = str(error)
    if found := re.findall(r"^\s*[\w.]+\.(?:Input|Configuration)Error: (.*)", text, re.MULTILINE):
        return InputError(found[-1])
    if found := re.findall(r"^\s*OSError: \[Errno (\d+)\] (.*)", text, re.MULTILINE):
        return OSError(int(found[-1][0]), found[-1][1])
    if found := re.findall(r"^\s*FileNotFoundError: (.*)", text, re.MULTILINE):
        return FileNotFoundError(found[-1])
    return error


def _has_begun(run: Path) -> bool:
    """A run begins with its config. A kill may come before that, or while one is discarded."""
    if not run.exists() or (run / _DISCARDED).exists():
        return False
    return not all(child.match(PARTIAL_FILES) for child in run.iterdir())


def _discard(run: Path) -> None:
    with suppress(FileNotFoundError):
        (run / "config.json").replace(run / _DISCARDED)
    _remove(sorted(run.glob("*"), key=lambda child: child.name == _DISCARDED))


def _check_is_run(run: Path) -> None:
    try:
        is_run = json.loads((run / "meta.json").read_bytes()).keys() == {"version"}
    except OSError, ValueError, AttributeError:
        is_run = False
    if not (is_run and (run / "config.json").is_file()):
        raise InputError(f"{run} is not a training run, so --force won't delete it; choose another")


def _check_holds_no_input(run: Path, inputs: list[str]) -> None:
    for name in inputs:
        path = Path(name).expanduser()
        places = (path.resolve(), path.parent.resolve() / path.name)  # a link may lie in the run
        if any(place.is_relative_to(run.resolve()) and place.exists() for place in places):
            raise InputError(
                f"starting afresh would delete {path.absolute()}, which this run needs; "
                f"move it out of {run}, or choose another folder"
            )


def _rehearse(params: Params, options: dict[str, Any]) -> None:
    """Read the data and build the model elsewhere, so that a mistake costs no earlier run."""
    rehearsal = params.duplicate()
    rehearsal.pop("distributed", None)
    with TemporaryDirectory() as folder:
        logging.disable(logging.WARNING)  # the real run will say it all again
        try:
            with _explaining_failures():
                train_model(rehearsal, folder, dry_run=True, **options)
        finally:
            logging.disable(logging.NOTSET)


def _remove(paths: list[Path]) -> None:
    for path in paths:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)
