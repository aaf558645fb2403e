"""`span-aste init`."""

import argparse
import sys
from pathlib import Path

from span_aste_allennlp.cli.shared import SAMPLES, Subparsers, add_command
from span_aste_allennlp.errors import InputError

# setup.cfg puts the same files in the wheel.
_PATTERNS = (
    "training_configs/*.*sonnet",
    "fixtures/README.md",
    *(f"fixtures/{name}/*.*" for name in ("reviews", "sarcasm", "formats")),
)


def register(subparsers: Subparsers) -> None:
    parser = add_command(subparsers, "init", "write the training configs and sample data", run)
    parser.add_argument("folder", metavar="DIR", type=Path, help="made if it does not exist")


def run(args: argparse.Namespace) -> None:
    samples = [sample for pattern in _PATTERNS for sample in sorted(SAMPLES.glob(pattern))]
    if not samples:
        raise InputError("this installation has no bundled configs; install the package again")
    written = 0
    for sample in samples:
        path, content = args.folder / sample.relative_to(SAMPLES), sample.read_bytes()
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
            written += 1
        elif path.read_bytes() != content:
            print(f"kept your {path}; delete it to get the bundled one", file=sys.stderr)
    print(f"Wrote {written} files. From inside {args.folder}, try:")
    print("  span-aste extract fixtures/reviews/restaurants.csv -o found.csv")
    print("  allennlp train training_configs/quickstart.jsonnet -s runs/demo")
