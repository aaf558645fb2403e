import errno
import json
import os
import random
import shutil
import subprocess
import sys
from itertools import product
from pathlib import Path

import pytest

from span_aste_allennlp.extractor import Extractor
from span_aste_allennlp.jobs import extraction
from span_aste_allennlp.jobs.workspace import Workspace
from span_aste_allennlp.records import ErrorRecord

ROOT = Path(__file__).parents[2]
LINES = [json.dumps({"id": n, "text": f"Caf\xe9 \ud83d {n:03}\n"}) for n in range(40)]
LINES[7] = LINES[31] = "{bad"
COMMAND = ["extract", "in.jsonl", "--model", "model", "--keep-going"]
FILE_CALLS = {"open", "replace", "unlink", "rmdir", "truncate", "write", "print", "fsync"}


def states_during(run):
    """The working folder as a kill would leave it, at each call that may change a file."""
    states = []

    def look(_frame, event, function):
        if event == "c_return" and function.__name__ in FILE_CALLS:
            files = {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}
            if files not in states:
                states.append(files)

    sys.setprofile(look)
    try:
        run()
    finally:
        sys.setprofile(None)
    return states


class Moody:
    """Like a float model, its answer depends on what else is in the call."""

    def __init__(self):
        self.seen, self.limit, self.failure = 0, None, KeyboardInterrupt

    def extract(self, records, options):
        for place, record in enumerate(records):
            if self.seen == self.limit:
                raise self.failure
            self.seen += 1
            extra = {"place": place, "triplets": []}
            yield record if isinstance(record, ErrorRecord) else record | extra


@pytest.fixture
def model(span_aste, monkeypatch):
    """A stretch is ten records."""
    model = Moody()
    monkeypatch.setattr(Extractor, "load", lambda *_: Extractor(model))
    monkeypatch.setattr(extraction, "STRETCH_SIZE", 295)
    Path("in.jsonl").write_text("\n".join(LINES))
    Path("model").write_text("weights")
    Path("mine.txt").write_text("food")
    return model


def stop_early(span_aste, model, *arguments):
    model.limit = 25
    outcome = span_aste(*COMMAND, *arguments)
    model.seen, model.limit = 0, None
    return outcome


@pytest.mark.parametrize("output", ["out.jsonl", "out.csv"])
def test_a_kill_at_any_point_resumes_to_the_same_bytes(span_aste, model, output, caplog):
    snapshots = states_during(lambda: span_aste(*COMMAND, "-o", output))
    whole, names, redone = Path(output).read_bytes(), sorted(Path().iterdir()), set()
    assert whole.decode() == span_aste(*COMMAND, "--format", output[4:]).out
    chance = random.Random(0)
    for has_power_cut, files in product([False, True], snapshots):
        Path(output).unlink()
        for path, content in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            is_cut = has_power_cut and path.name in ("records.jsonl", "checkpoints")
            path.write_bytes(content[: chance.randint(0, len(content))] if is_cut else content)
        model.seen = 0
        caplog.clear()
        assert span_aste(*COMMAND, "-o", output, "--resume").status == 0
        assert Path(output).read_bytes() == whole
        assert sorted(Path().iterdir()) == names
        assert "2 of 40 records were bad" in caplog.text
        redone.add(model.seen)
    assert redone == {40, 30, 20, 10, 0}


@pytest.mark.parametrize(
    ("changed_file", "options", "part"),
    [
        ("in.jsonl", [], "the input"),
        ("model", [], "the model"),
        ("mine.txt", [], "categories"),
        (None, ["--threshold", "0.5"], "threshold"),
        (None, ["--target", "tea"], "targets"),
        (None, ["--explicit-only"], "explicit only"),
        (None, ["--text-column", "text"], "text columns"),
        (None, ["--format", "csv"], "format"),
        (None, ["--device", "cuda"], "device"),
    ],
)
def test_a_change_is_refused_and_costs_no_work(span_aste, model, changed_file, options, part):
    arguments = ["-o", "out.jsonl", "--categories", "mine.txt"]
    assert stop_early(span_aste, model, *arguments).status == 130
    path = Path(changed_file or "model")
    content, status = path.read_bytes(), path.stat()
    if changed_file:  # to the same size and time
        path.write_bytes(content.replace(b"t", b"T").replace(b"TexT", b"text").replace(b"d", b"l"))
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    outcome = span_aste(*COMMAND, *arguments, *options, "--resume")
    assert (outcome.status, f"{part} has changed" in outcome.err) == (2, True)
    path.write_bytes(content)
    assert (span_aste(*COMMAND, *arguments, "--resume").status, model.seen) == (0, 20)


def test_without_the_flag_a_run_starts_afresh(span_aste, model):
    stop_early(span_aste, model, "-o", "out.jsonl")
    span_aste(*COMMAND, "-o", "out.jsonl", "--threshold", "0.5")
    assert model.seen == len(Path("out.jsonl").read_bytes().splitlines()) == 40


def test_two_runs_cannot_share_an_output(span_aste, model):
    with Workspace("out.jsonl").opened({}, resume=False):
        assert "another run is writing out.jsonl" in span_aste(*COMMAND, "-o", "out.jsonl").err


def test_a_full_disk_is_one_line_and_the_run_can_go_on(span_aste, model):
    Path("out.csv").write_text("earlier")
    model.failure = OSError(errno.ENOSPC, "No space left on device")
    assert stop_early(span_aste, model, "-o", "out.csv") == (
        1,
        "",
        "error: out.csv: No space left on device; free some space, or write to another disk; "
        "--resume continues from here\n",
    )
    assert Path("out.csv").read_text() == "earlier"
    assert (span_aste(*COMMAND, "-o", "out.csv", "--resume").status, model.seen) == (0, 20)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs Linux's full device")
def test_a_full_standard_output_is_one_line(fixtures):
    command = [sys.executable, "-m", "span_aste_allennlp.cli", "extract"]
    with Path("/dev/full").open("wb") as full:
        result = subprocess.run(
            [*command, fixtures / "reviews/new.jsonl"],
            cwd=ROOT,
            stdout=full,
            stderr=subprocess.PIPE,
        )
    assert result.returncode == 1
    assert result.stderr.startswith(b"error: standard output: No space left on device")
    assert result.stderr.count(b"\n") == 1


def test_an_exported_model_counts_by_its_manifest(span_aste, model, fixtures):
    Path("model").unlink()
    shutil.copytree(fixtures / "released/exported_1", "model")
    stop_early(span_aste, model, "-o", "out.jsonl")
    with Path("model/manifest.json").open("a") as manifest:
        manifest.write(" ")
    assert "model has changed" in span_aste(*COMMAND, "-o", "out.jsonl", "--resume").err
