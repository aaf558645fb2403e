import json
import shutil
import sys

from benchmarks import accuracy, runs
from benchmarks.accuracy_report import benchmark_table, write_report


def test_the_docs_tables_are_those_of_the_kept_results(tmp_path):
    page = runs.HERE.parent / "docs/accuracy.md"
    shutil.copy(page, tmp_path)
    studies = runs.load_studies(runs.HERE / "studies.jsonnet")
    write_report(studies, runs.HERE / "results", tmp_path)
    assert (tmp_path / "accuracy.md").read_text() == page.read_text()
    current = {
        run.name for study in studies.values() for run in study if run.result(runs.HERE / "results")
    }
    kept = {f"{path.parent.name}/{path.stem}" for path in runs.HERE.glob("results/*/*.json")}
    assert current == {name for name in kept if not name.startswith("sarcasm/")}


def test_seeds_give_a_mean_and_a_deviation_beside_the_papers_figure():
    run = runs.Run("bilstm", "b", "bilstm", "14res", 1, {}, {})
    finished = [(run, {"test": {"14res": {"aste_f1": f1}}}) for f1 in (0.6, 0.7, 0.8)]
    assert "| 70.0 ± 10.0 (3) / 67.1 | – / 51.8 |" in benchmark_table("bilstm", finished)


def test_a_finished_run_is_skipped_until_its_settings_change(monkeypatch, tmp_path):
    performed = []

    def perform(run, data, folder, results):
        performed.append(run.seed)
        runs.save({"settings": run.settings(), "dev": {}, "test": {}}, results / f"{run.name}.json")

    def run_all(epochs):
        common = {"label": "a", "config": "bert", "set": "x", "tests": {}}
        study = [
            common | {"seed": 1, "overrides": {}},
            common | {"seed": 2, "overrides": {"trainer.num_epochs": epochs}},
        ]
        (tmp_path / "studies").write_text(json.dumps({"study": study}))
        accuracy.main()

    monkeypatch.setattr(accuracy, "perform", perform)
    options = [f"--{name}={tmp_path / name}" for name in ("data", "studies", "results", "docs")]
    monkeypatch.setattr(sys, "argv", ["accuracy", *options])
    for epochs in (1, 1, 2):
        run_all(epochs)
    assert performed == [1, 2, 2]
