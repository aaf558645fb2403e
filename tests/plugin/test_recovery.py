"""Kills, full disks and file systems without hard links."""

import errno
import json
import multiprocessing
import os
import shutil
import signal
import sys
import tarfile
from functools import partial
from importlib import import_module
from itertools import count
from pathlib import Path
from unittest.mock import patch

import pytest
import torch
from allennlp.commands import main

import span_aste_allennlp.plugin  # noqa: F401  (so that no child has to import it)

resource = pytest.importorskip("resource", reason="these tests fork")
pytestmark = pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")

STRIDE = int(os.environ.get("SPAN_ASTE_KILL_STRIDE", "9"))
"""A kill comes at every so many changes to the run's folder. With 1 it comes at each."""
CHANGES = {"open", "os.mkdir", "os.rename", "os.link", "os.remove", "os.rmdir"}


def in_child(arguments, prepare=lambda: None):
    """Gives the exit status and the standard error of the command, run in a forked process."""
    reading, writing = os.pipe()

    def run():
        torch.set_num_threads(1)
        sys.stderr = os.fdopen(writing, "w", buffering=1)
        sys.argv = ["allennlp", *map(str, arguments)]
        prepare()
        main()

    child = multiprocessing.get_context("fork").Process(target=run)
    child.start()
    os.close(writing)
    with os.fdopen(reading) as stream:
        errors = stream.read()
    child.join()
    return child.exitcode, errors


def kill_at(run, point):
    changes = count()

    def watch(event, details):
        if event not in CHANGES or not str(details[0]).startswith(str(run)):
            return
        is_reading = event == "open" and not details[2] & (os.O_WRONLY | os.O_RDWR)
        if not is_reading and next(changes) == point:
            if event == "open":  # the worst moment: the file is emptied, and nothing is in it yet
                os.close(os.open(details[0], details[2]))
            os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(watch)


def outcome(run):
    with tarfile.open(run / "model.tar.gz") as archive:
        names = archive.getnames()
        weights = torch.load(archive.extractfile("weights.th"))
    metrics = json.loads((run / "metrics.json").read_bytes())
    kept = ("epoch", "best_epoch", "training_loss", "validation_loss", "best_validation_loss")
    return (
        names,
        {name: value.tolist() for name, value in weights.items()},
        [*map(metrics.get, kept)],
    )


@pytest.fixture(scope="module")
def arguments(train_arguments, learned):
    def for_run(run, **changes):
        settings = {
            "trainer.num_epochs": 2,
            "trainer.validation_metric": "-loss",
            "trainer.checkpointer.keep_most_recent_by_count": 1,
            "dataset_reader.max_instances": 6,
            "data_loader.batch_size": 3,
            "model.hidden_dim": 8,
            "model.pair_scorer.hidden_dim": 8,
        }
        return train_arguments(run, learned, settings | changes)

    return for_run


@pytest.fixture(scope="module")
def whole(arguments, tmp_path_factory):
    """A run that nothing disturbed."""
    for slow in ("torch._dynamo", "transformers.models.bert.modeling_bert"):
        import_module(slow)  # once, for all children

    run = tmp_path_factory.mktemp("whole")
    assert in_child(arguments(run))[0] == 0
    return run


def test_a_run_killed_at_any_moment_recovers_to_the_same_weights(arguments, whole, tmp_path):
    expected = outcome(whole)
    for point in count(0, STRIDE):
        run = tmp_path / f"run[{point}]"
        status, errors = in_child(arguments(run), partial(kill_at, run, point))
        if status == 0:
            break
        assert status == -signal.SIGKILL, errors
        log = (run / "out.log").read_bytes() if (run / "out.log").exists() else b""
        status, errors = in_child([*arguments(run), "--recover"])
        assert status == 0, (point, errors)
        assert outcome(run) == expected, point
        assert (run / "out.log").read_bytes().startswith(log)
        assert not list(run.rglob("*.partial"))
    assert point > 40


@pytest.mark.parametrize("flag", ["--recover", "--force"])
def test_a_kill_while_recovering_or_replacing_leaves_a_run_too(arguments, whole, tmp_path, flag):
    for point in range(3, 32, 1 if STRIDE == 1 else 16):
        run = shutil.copytree(whole, tmp_path / str(point))
        in_child([*arguments(run), flag], partial(kill_at, run, point))
        status, errors = in_child([*arguments(run), "--recover"])
        assert status == 0, (point, errors)
        assert outcome(run) == outcome(whole), point


@pytest.mark.parametrize(
    ("changes", "last_file"),
    [
        ({"trainer.patience": 1, "trainer.validation_metric": "+loss"}, "training_state_e2_b0.th"),
        ({"trainer.checkpointer.save_every_num_batches": 1}, "training_state_e1_b2.th"),
        ({"trainer.moving_average": {"type": "exponential"}}, "training_state_e3_b0.th"),
        ({"model.precision": "bfloat16"}, "training_state_e1_b0.th"),
    ],
    ids=["out of patience", "at an epoch's last batch", "averaged weights", "bfloat16"],
)
def test_other_settings_recover_to_the_same_weights(arguments, tmp_path, changes, last_file):
    def kill_after_last_file():
        def replace(source, target):
            os.replace(source, target)  # noqa: PTH105
            if Path(target).name == last_file:
                os.kill(os.getpid(), signal.SIGKILL)

        patch.object(Path, "replace", replace).start()

    calm, killed = (arguments(tmp_path / n, **changes, **{"trainer.num_epochs": 3}) for n in "ab")
    assert in_child(calm)[0] == 0
    assert in_child(killed, kill_after_last_file)[0] == -signal.SIGKILL
    assert in_child([*killed, "--recover"])[0] == 0
    assert outcome(tmp_path / "b") == outcome(tmp_path / "a")


@pytest.mark.parametrize("room", [5_000, 100_000])
def test_a_full_disk_gets_one_line_and_spares_the_best_weights(arguments, whole, tmp_path, room):
    run = shutil.copytree(whole, tmp_path / "run")
    spared = [run / "best.th", run / "model.tar.gz", run / "config.json", *run.glob("encoder/*")]
    before = [path.read_bytes() for path in spared]
    limit_files = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (room, room))
    status, errors = in_child([*arguments(run), "--recover"], limit_files)
    assert status == 1
    assert errors.count("\n") == 1
    assert f"{os.strerror(errno.EFBIG)}; make room" in errors
    assert [path.read_bytes() for path in spared] == before


def test_training_needs_no_hard_links(allennlp, arguments, tmp_path):
    with patch.object(os, "link", side_effect=OSError(errno.EPERM, "Operation not permitted")):
        assert allennlp(*arguments(tmp_path)).status == 0
    assert (tmp_path / "best.th").read_bytes() == (tmp_path / "model_state_e2_b0.th").read_bytes()


def test_recover_leaves_a_folder_of_other_files_alone(allennlp, arguments, tmp_path):
    (tmp_path / "notes.txt").write_text("mine", encoding="utf-8")
    assert "wrong directory" in allennlp(*arguments(tmp_path), "--recover").err
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]
