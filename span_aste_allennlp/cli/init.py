"""`span-aste init`."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from span_aste_allennlp.cli.shared import BUNDLED, Subparsers, add_command
from span_aste_allennlp.errors import InputError

_FOLDERS = ("training_configs", "fixtures")


def register(subparsers: Subparsers) -> None:
    parser = add_command(subparsers, "init", "write the training configs and sample data", run)
    parser.add_argument("folder", metavar="DIR", type=Path, help="made if it does not exist")


def run(args: argparse.Namespace) -> None:
    if not all((BUNDLED / name).is_dir() for name in _FOLDERS):
        raise InputError("this installation has no bundled configs; install the package again")
    written = 0
    for name in _FOLDERS:
        for content, path in _files(BUNDLED / name, args.folder / name):
            if not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
                written += 1
            elif path.read_bytes() != content:
                print(f"kept your {path}; delete it to get the bundled one", file=sys.stderr)
    print(f"Wrote {written} files. From inside {args.folder}, try:")
    print("  allennlp train training_configs/quickstart.jsonnet -s runs/demo")


def _files(folder: Path, destination: Path) -> Iterator[tuple[bytes, Path]]:
    for item in folder.iterdir():
        if item.is_dir():
            yield from _files(item, destination / item.name)
        else:
            yield item.read_bytes(), destination / item.name
