"""One accuracy run: train with `allennlp train`, score with `allennlp evaluate`, keep a record."""

import argparse
import json
import re
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from string import Template
from typing import Any

import _jsonnet

from span_aste_allennlp.formats import whole_file
from span_aste_allennlp.plugin.configs import read_config

HERE = Path(__file__).parent
ALLENNLP = [sys.executable, "-m", "allennlp"]


@dataclass
class Run:
    study: str
    label: str
    config: str
    set: str
    seed: int
    overrides: dict[str, Any]
    tests: dict[str, str]
    curve: str = ""
    z: float = 0.0

    @property
    def name(self) -> str:
        return f"{self.study}/" + re.sub(r"[^\w.]+", "-", f"{self.label} {self.set} {self.seed}")

    @property
    def config_file(self) -> str:
        return str(HERE.parent / "training_configs" / f"{self.config}.jsonnet")

    def all_overrides(self) -> str:
        return json.dumps({**self.overrides, "pytorch_seed": self.seed})

    def settings(self) -> dict[str, Any]:
        return _settings(self.config_file, self.all_overrides())

    def result(self, results: Path) -> dict[str, Any] | None:
        """The kept record, unless the run's settings have changed since."""
        path = results / f"{self.name}.json"
        record = json.loads(path.read_bytes()) if path.exists() else {}
        return (
            record if _decisive(record.get("settings", {})) == _decisive(self.settings()) else None
        )


@cache
def _settings(config_file: str, overrides: str) -> dict[str, Any]:
    return read_config(config_file, overrides).as_dict(quiet=True)


def _decisive(settings: dict[str, Any]) -> dict[str, Any]:
    """How dev sentences are batched depends on the device, and changes nothing that is learned."""
    return {key: settings[key] for key in settings if key != "validation_data_loader"}


def add_folder_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--data", type=Path, help="the data folder; without it nothing is trained")
    parser.add_argument("--runs", type=Path, default=Path("runs"))
    parser.add_argument("--results", type=Path, default=HERE / "results")
    parser.add_argument("--docs", type=Path, default=HERE.parent / "docs")


def load_studies(path: Path) -> dict[str, list[Run]]:
    studies = json.loads(_jsonnet.evaluate_file(str(path)))
    return {study: [Run(study, **run) for run in runs] for study, runs in studies.items()}


def trained(run: Run, data: Path, runs: Path) -> Path:
    """Gives the run's folder."""
    train(run.config_file, _placed(run.all_overrides(), data, runs), runs / run.name)
    return runs / run.name


def perform(run: Run, data: Path, runs: Path, results: Path) -> None:
    folder = trained(run, data, runs)
    training = json.loads((folder / "metrics.json").read_bytes())
    prefix = "best_validation_"
    dev = {key.removeprefix(prefix): training[key] for key in training if key.startswith(prefix)}
    record = {
        "settings": run.settings(),
        "best_epoch": training["best_epoch"] + 1,
        "dev": _rounded(dev),
        "test": {
            name: _rounded(evaluate(folder, _placed(path, data, runs)))
            for name, path in run.tests.items()
        },
    }
    save(record, results / f"{run.name}.json")


def train(config_file: str, overrides: str, folder: Path) -> None:
    started = folder / "config.json"
    wanted = _settings(config_file, overrides)
    is_same = started.exists() and json.loads(started.read_bytes()) == wanted
    if is_same and all((folder / name).exists() for name in ("metrics.json", "model.tar.gz")):
        return
    mode = "--recover" if is_same and any(folder.glob("training_state*")) else "--force"
    subprocess.run(
        [*ALLENNLP, "train", config_file, "-s", folder, "-o", overrides, mode], check=True
    )
    for weights in folder.glob("*.th"):  # the archive holds all that is still of use
        weights.unlink()


def evaluate(folder: Path, path: str | Path, *options: str | Path) -> dict[str, float]:
    command = [*ALLENNLP, "evaluate", folder / "model.tar.gz", path, *options]
    return json.loads(subprocess.check_output(command))


def save(record: dict[str, Any], path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with whole_file(path) as stream:
        print(json.dumps(record), file=stream)


def _placed(text: str, data: Path, runs: Path) -> str:
    folders = {"DATA": data.absolute().as_posix(), "RUNS": runs.absolute().as_posix()}
    return Template(text).substitute(folders)


def _rounded(metrics: dict[str, float]) -> dict[str, float]:
    return {name: round(value, 5) for name, value in metrics.items()}
