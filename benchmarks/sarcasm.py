"""Five-fold cross-validation on the ALTA 2019 training rows. Finished folds are skipped."""

import argparse
import json
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np

from benchmarks.runs import HERE, add_folder_arguments, evaluate, save, train
from benchmarks.tables import rewrite, table
from span_aste_allennlp.formats import write_jsonl
from span_aste_allennlp.formats.labelled.sarcasm import read_sarcasm
from span_aste_allennlp.plugin.configs import read_config
from span_aste_allennlp.records import Record
from span_aste_allennlp.sarcasm.answers import OUTSIDE
from span_aste_allennlp.sarcasm.scoring import dice

FOLDS = 5
_BASE = {
    "model.encoder": {"type": "transformer", "model_name": "FacebookAI/roberta-base"},
    "data_loader.batch_size": 16,
}
# Each is a config, its overrides, and whether Joshi's snippets join the training rows.
SYSTEMS: dict[str, tuple[str, dict[str, Any], bool]] = {
    "large": ("sarcasm", {}, False),
    "base": ("sarcasm", _BASE | {"trainer.num_epochs": 4}, False),
    "joshi": ("sarcasm", _BASE, True),
    "crf": ("sarcasm_crf", {}, False),
}


def split(rows: list[Record], fold: int) -> dict[str, list[Record]]:
    """Every eighth row of the training part is its dev set, which chooses the epoch."""
    rest = [row for number, row in enumerate(rows) if number % FOLDS != fold]
    learned = [row for number, row in enumerate(rest) if number % 8]
    return {"train": learned, "dev": rest[::8], "test": rows[fold::FOLDS]}


def run_fold(system: str, fold: int, data: Path, runs: Path) -> dict[str, Any]:
    config, overrides, with_joshi = SYSTEMS[system]
    config_file = str(HERE.parent / "training_configs" / f"{config}.jsonnet")
    parts = split([record for record, _ in read_sarcasm(data / "alta2019/train.csv")], fold)
    folder = runs / f"sarcasm/{system}-{fold}"
    folder.parent.mkdir(parents=True, exist_ok=True)
    paths = {name: f"{folder}-{name}.jsonl" for name in (*parts, "predicted")}
    for name, rows in parts.items():
        with Path(paths[name]).open("w", encoding="utf-8") as stream:
            write_jsonl(rows, stream)
    files = {
        "train_data_path": [paths["train"], *[str(data / "joshi2018/snippets.csv")] * with_joshi],
        "validation_data_path": paths["dev"],
        "held_out_data_path": paths["test"],
    }
    start = perf_counter()
    train(config_file, json.dumps(overrides | files), folder)
    seconds = round(perf_counter() - start)
    training = json.loads((folder / "metrics.json").read_bytes())
    metrics = evaluate(folder, paths["test"], "--predictions-output-file", paths["predicted"])
    answers = zip(parts["test"], read_sarcasm(paths["predicted"]), strict=True)
    scores = [(gold["target_words"], found["target_words"]) for gold, (found, _) in answers]
    settings = read_config(config_file, json.dumps(overrides)).as_dict(quiet=True)
    return {
        "settings": {key: settings[key] for key in ("model", "data_loader", "trainer")},
        "training_seconds": seconds,
        "best_epoch": training["best_epoch"] + 1,
        "dev_dice": round(training["best_validation_dice"], 5),
        "test": metrics,
        "comment_dice": [round(dice(gold, found), 4) for gold, found in scores],
        "outside_dice": [int(dice(gold, [OUTSIDE])) for gold, _ in scores],
    }


def summary(name: str, folds: list[dict[str, Any]]) -> list[object]:
    def joined(key: str) -> Any:
        return np.concatenate([fold[key] for fold in folds])

    scores = joined("comment_dice")
    gains = scores - joined("outside_dice")
    resampled = np.random.default_rng(0).choice(gains, (10_000, len(gains))).mean(1)
    low, high = np.percentile(resampled, [2.5, 97.5])
    counts = [fold["test"]["named_count"] for fold in folds]
    named = np.dot([fold["test"]["named_dice"] for fold in folds], counts) / max(sum(counts), 1)
    return [
        name,
        f"{scores.mean():.3f}",
        f"{gains.mean():+.3f} ({low:+.3f} to {high:+.3f})",
        f"{(scores == 1).mean():.3f}",
        f"{named:.3f} ({sum(counts)})",
        f"{np.mean([fold['dev_dice'] for fold in folds]):.3f}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.sarcasm", description=__doc__)
    parser.add_argument("systems", nargs="*", help=f"default: {' '.join(SYSTEMS)}")
    add_folder_arguments(parser)
    args = parser.parse_args()

    def path(system: str, fold: int) -> Path:
        return args.results / f"sarcasm/{system}-{fold}.json"

    for system in (args.systems or SYSTEMS) if args.data else ():
        for fold in range(FOLDS):
            if not path(system, fold).exists():
                print(f"== {system}, fold {fold}", flush=True)
                save(run_fold(system, fold, args.data / "sarcasm", args.runs), path(system, fold))

    finished = {
        system: [json.loads(path(system, fold).read_bytes()) for fold in range(FOLDS)]
        for system in SYSTEMS
        if all(path(system, fold).exists() for fold in range(FOLDS))
    }
    rows = [summary(system, folds) for system, folds in finished.items()]
    header = ["System", "Dice", "Gain over always-OUTSIDE (95%)", "Exact", "Named Dice (count)"]
    rewrite(args.docs / "sarcasm.md", {"sarcasm": table([*header, "Dev Dice"], rows)})


if __name__ == "__main__":
    main()
