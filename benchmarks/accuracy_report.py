"""The tables and plots of docs/accuracy.md, from the kept results."""

from collections import defaultdict
from pathlib import Path
from statistics import mean, stdev
from typing import Any

from benchmarks.runs import Run
from benchmarks.tables import rewrite, table

Finished = list[tuple[Run, dict[str, Any]]]
SETS = ("14res", "14lap", "15res", "16res")
# Xu, Chia and Bing (2021): test F1, means of five seeds.
PAPER = {
    ("bert", "aste"): (71.85, 59.38, 63.27, 70.26),
    ("bert", "ate"): (85.50, 83.86, 81.72, 83.89),
    ("bert", "ote"): (86.16, 82.63, 80.93, 86.54),
    ("bert", "triplet_ate"): (83.15, 81.07, 79.76, 85.12),
    ("bert", "triplet_ote"): (85.85, 80.84, 80.61, 86.28),
    ("bert", "single_word"): (79.36, 67.02, 70.47, 74.65),
    ("bert", "multi_word"): (58.57, 49.02, 53.87, 62.97),
    ("bert", "multi_word_target"): (61.51, 52.22, 57.84, 69.14),
    ("bert", "multi_word_opinion"): (48.31, 29.75, 40.85, 34.95),
    ("bilstm", "aste"): (67.08, 51.80, 57.56, 64.37),
}
_VIEWS = {
    "bert": [view for study, view in PAPER if study == "bert"],
    "bilstm": ["aste"],
    "accurate": ["aste", "single_word", "multi_word"],
    "quickstart": ["aste"],
}


def write_report(studies: dict[str, list[Run]], results: Path, docs: Path) -> None:
    tables = {}
    for study, runs in studies.items():
        finished = [(run, result) for run in runs if (result := run.result(results))]
        if not finished:
            continue
        if study in _VIEWS:
            tables[study] = benchmark_table(study, finished)
        elif runs[0].curve:
            tables[study] = curves(finished, docs / f"{study}.png")
        else:
            tables[study] = plain_table(finished)
    rewrite(docs / "accuracy.md", tables)


def benchmark_table(study: str, finished: Finished) -> str:
    rows = []
    for label in dict.fromkeys(run.label for run, _ in finished):
        tests = [result["test"] for run, result in finished if run.label == label]
        for view in _VIEWS[study]:
            seeds = [[100 * t[name][f"{view}_f1"] for t in tests if name in t] for name in SETS]
            cells = [*map(_spread, seeds), f"{mean(map(mean, seeds)):.1f}" if all(seeds) else "–"]
            if paper := PAPER.get((study, view)):
                figures = zip(cells, (*paper, mean(paper)), strict=True)
                cells = [f"{ours} / {theirs:.1f}" for ours, theirs in figures]
            rows.append([label, f"`{view}_f1`", *cells])
    return table(["Model", "Test metric", *SETS, "Mean"], rows)


def plain_table(finished: Finished) -> str:
    rows = [
        [
            run.label,
            f"{100 * result['dev']['aste_f1']:.1f}" if result["dev"] else "–",
            ", ".join(f"{100 * t['aste_f1']:.1f} on {name}" for name, t in result["test"].items()),
        ]
        for run, result in finished
    ]
    columns = 3 if any(run.tests for run, _ in finished) else 2
    return table(["Run", "Dev F1", "Test F1"][:columns], (row[:columns] for row in rows))


def curves(finished: Finished, picture: Path) -> str:
    from matplotlib.figure import Figure

    lines: dict[str, dict[float, dict[str, float]]] = defaultdict(dict)
    for run, result in finished:
        lines[run.curve][run.z] = result["dev"]
    sizes = sorted({run.z for run, _ in finished})
    figure = Figure(figsize=(5, 3.2), layout="constrained")
    axes = figure.subplots()
    for index, (name, line) in enumerate(lines.items()):
        scores = [100 * dev["aste_f1"] for dev in line.values()]
        axes.plot(list(line), scores, marker="os^D"[index % 4], label=name)
    axes.set(xscale="log", xlabel="z", ylabel="Dev F1")
    axes.set_xticks(sizes, [f"{z:g}" for z in sizes])
    axes.minorticks_off()
    axes.legend()
    picture.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(picture, dpi=110)

    def cell(dev: dict[str, float] | None) -> str:
        return f"{100 * dev['aste_f1']:.1f} ({dev['pruning_recall']:.0%})" if dev else "–"

    rows = [[name, *(cell(line.get(z)) for z in sizes)] for name, line in lines.items()]
    return table(["Pruning", *(f"z = {z:g}" for z in sizes)], rows)


def _spread(seeds: list[float]) -> str:
    if len(seeds) < 2:
        return f"{seeds[0]:.1f}" if seeds else "–"
    return f"{mean(seeds):.1f} ± {stdev(seeds):.1f} ({len(seeds)})"
