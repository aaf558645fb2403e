"""Speed against F1 for every model on offer, as a table and a plot. Needs an idle machine."""

import argparse
import json
from dataclasses import replace
from pathlib import Path
from statistics import mean
from typing import Any

from benchmarks.accuracy_report import SETS
from benchmarks.ready import benchmark_f1, labelled
from benchmarks.runs import HERE, Run, add_folder_arguments, load_studies, save, trained
from benchmarks.speed import EXTRACT, baseline, file_rate
from benchmarks.tables import rewrite, table
from span_aste_allennlp import Extractor
from span_aste_allennlp.extractor import READY_MODEL

_READY = "ready model"
# Each model, with the copies of 14lap's test split to time it on.
_COPIES = {_READY: 40, "quickstart": 10, "bilstm": 10, "bert": 4, "accurate": 2}
_BRIEF = {
    "dataset_reader.max_instances": 160,
    "trainer.num_epochs": 1,
    "validation_data_path": None,
    "trainer.checkpointer": None,
    # With no least probability, a pruner keeps as many spans whatever the weights.
    "model.pruner.min_probability": 0,
}


def archive(study: list[Run], data: Path, runs: Path) -> Path:
    """A model of the study to time, after a brief training."""
    run = replace(study[0], study=f"brief/{study[0].study}", overrides=study[0].overrides | _BRIEF)
    return trained(run, data, runs) / "model.tar.gz"


def mean_f1(study: list[Run], results: Path) -> float:
    """Of the study's first row in docs/accuracy.md."""
    kept = (run.result(results) for run in study if run.label == study[0].label)
    return 100 * mean(test["aste_f1"] for each in kept if each for test in each["test"].values())


def measure(data: Path, runs: Path, results: Path) -> list[dict[str, Any]]:
    studies = load_studies(HERE / "studies.jsonnet")
    models = {n: READY_MODEL if n == _READY else archive(studies[n], data, runs) for n in _COPIES}
    test_file = data / "aste-v2/14lap/test_triplets.txt"
    texts = [record["text"] for record in labelled(test_file)]
    baseline_rate = baseline(test_file)["predict"]
    rows: list[dict[str, Any]] = []
    for name, model in models.items():
        rate, peak = file_rate([*EXTRACT, "--model", model], texts * _COPIES[name])
        rows.append({"name": name, "rate": rate, "ratio": rate / baseline_rate, "peak": peak})
    rows[0]["f1"] = mean(benchmark_f1(Extractor.load(), data, name) for name in SETS)
    for row in rows[1:]:
        row["f1"] = mean_f1(studies[row["name"]], results)
    return rows


def write_report(rows: list[dict[str, Any]], docs: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6, 3.6), layout="constrained")
    axes = figure.subplots()
    for row in rows:
        point = row["ratio"], row["f1"]
        axes.plot(*point, "sC1" if row["name"] == _READY else "oC0")
        axes.annotate(row["name"], point, (0, 6), textcoords="offset points", ha="center")
    axes.set(xscale="log", xlabel="Speed, times the baseline", ylabel="Mean test F1")
    axes.margins(0.14)
    axes.xaxis.set_major_formatter("{x:g}")
    figure.savefig(docs / "choice.png", dpi=110)
    cells = [
        [r["name"], f"{r['f1']:.1f}", f"{r['rate']:,.0f}", f"{r['ratio']:.1f}x", f"{r['peak']:,}"]
        for r in rows
    ]
    header = ["Model", "Mean test F1", "Sentences/s", "Against the baseline", "Peak MB"]
    rewrite(docs / "speed.md", {"choice": table(header, cells)})


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.choice", description=__doc__)
    add_folder_arguments(parser)
    args = parser.parse_args()
    kept = args.results / "choice.json"
    if args.data:
        save({"models": measure(args.data, args.runs, args.results)}, kept)
    write_report(json.loads(kept.read_bytes())["models"], args.docs)


if __name__ == "__main__":
    main()
