"""Time the commands that users run, against the baseline in the same run. Needs an idle machine."""

import argparse
import json
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple

from span_aste_allennlp.formats import read_labelled

ALLENNLP = [sys.executable, "-m", "allennlp"]
EXTRACT = [sys.executable, "-m", "span_aste_allennlp.cli", "extract"]
CONFIG = Path(__file__).parent.parent / "training_configs/bert.jsonnet"
# A child's peak memory starts at its parent's size, so a small process starts each command.
_LAUNCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class Cost(NamedTuple):
    seconds: float
    peak_megabytes: int


def cost(*command: object) -> Cost:
    start = perf_counter()
    peak = subprocess.check_output([sys.executable, "-c", _LAUNCHER, *map(str, command)])
    return Cost(perf_counter() - start, int(peak) // 1024)


def baseline(test_file: Path) -> dict[str, float]:
    command = [sys.executable, "-m", "benchmarks.baseline", str(test_file)]
    return json.loads(subprocess.check_output(command))


def report(name: str, rate: float, baseline_rate: float, peak_megabytes: int) -> None:
    print(f"| {name} | {rate:.1f} | {rate / baseline_rate:.1f}x | {peak_megabytes} |", flush=True)


def train(data: Path, run: Path, precision: str, epochs: int) -> tuple[float, int]:
    """The trainer's own clock leaves start-up out, and counts validation and checkpoints."""
    settings = {
        "train_data_path": str(data / "train_triplets.txt"),
        "validation_data_path": str(data / "dev_triplets.txt"),
        "model.precision": precision,
        "trainer.num_epochs": epochs,
    }
    peak = cost(*ALLENNLP, "train", CONFIG, "-s", run, "-o", json.dumps(settings)).peak_megabytes
    clock = json.loads((run / "metrics.json").read_bytes())["training_duration"]
    hours, minutes, seconds = map(float, clock.split(":"))
    sentences = sum(1 for _ in read_labelled(data / "train_triplets.txt"))
    return epochs * sentences / (3600 * hours + 60 * minutes + seconds), peak


def file_rate(command: Sequence[object], texts: list[str]) -> tuple[float, int]:
    """Texts a second, less the start-up, which is the time that one text takes."""
    costs = []
    with TemporaryDirectory() as folder:
        path = Path(folder, "texts.jsonl")
        for part in (texts[:1], texts[:1], texts):  # the first pass fills the file cache
            path.write_text("".join(json.dumps({"text": text}) + "\n" for text in part))
            costs.append(cost(*command, path))
    return (len(texts) - 1) / (costs[2].seconds - costs[1].seconds), costs[2].peak_megabytes


def time_bert(args: argparse.Namespace, texts: list[str], rates: dict[str, float]) -> None:
    for precision in args.precisions:
        with TemporaryDirectory() as folder:
            run = Path(folder, "run")
            rate, peak = train(args.data, run, precision, args.epochs)
            report(f"train, {precision}", rate, rates["train"], peak)
            for copies in args.copies:
                rate, peak = file_rate([*ALLENNLP, "predict", run / "model.tar.gz"], texts * copies)
                name = f"predict {copies * len(texts):,} sentences, {precision}"
                report(name, rate, rates["predict"], peak)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of 14lap")
    parser.add_argument("--precisions", nargs="*", default=["bfloat16", "float32"])
    parser.add_argument("--epochs", type=int, default=2)
    parser.add_argument("--copies", type=int, nargs="+", default=[3, 30], help="of the test split")
    parser.add_argument(
        "--models", nargs="+", default=[], help="more models, for span-aste extract"
    )
    args = parser.parse_args()

    test_file = args.data / "test_triplets.txt"
    texts = [record["text"] for record, _ in read_labelled(test_file)]
    rates = baseline(test_file)
    print(f"Baseline: {rates['train']:.2f} training, {rates['predict']:.1f} predicting\n")
    print("| Job | Sentences/s | Against the baseline | Peak MB |\n|---|---|---|---|")
    time_bert(args, texts, rates)
    for model in args.models:
        rate, peak = file_rate([*EXTRACT, "--model", model], texts * max(args.copies))
        report(f"extract with {model}", rate, rates["predict"], peak)

    imports = [sys.executable, "-c", "import torch; from transformers import AutoModel"]
    for name, start in (("importing", imports), ("allennlp --help", [*ALLENNLP, "--help"])):
        print(f"\n{name}: {min(cost(*start).seconds for _ in range(3)):.2f} s")


if __name__ == "__main__":
    main()
