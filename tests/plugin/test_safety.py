"""Nothing is lost, nothing of a stranger's is run, and mistakes get a message."""

import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import pytest
import torch

BAD_LABELS = sorted((Path(__file__).parents[2] / "fixtures/bad_labels").glob("*.txt"))


@pytest.mark.parametrize("path", BAD_LABELS, ids=lambda path: path.stem)
def test_bad_labels_stop_training_and_block_no_second_try(
    allennlp, train_arguments, tmp_path, path
):
    result = allennlp(*train_arguments(tmp_path, path))
    assert result.status == 2
    assert f"{path}, line 2: " in result.err
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"train_data_path": "absent.txt"}, "absent.txt: no such file"),
        ({"train_data_path": os.devnull}, "is empty"),
        (
            {"model.encoder.model_name": "./absent/encoder"},
            "set model.encoder.model_name to a folder",
        ),
        ({"model.pruner.type": "dual_chanel"}, "'dual_channel', 'single_channel'"),
        ({"model.prunner.z": 1}, "prunner"),
        ({"model.max_width": 1}, "model has no setting 'max_width'"),
        ({"dataset_reader.labels": []}, "dataset_reader has no setting 'labels'"),
    ],
)
def test_a_mistake_gets_a_message_and_costs_no_earlier_run(
    allennlp, train_arguments, archive, learned, tmp_path, settings, message
):
    run = shutil.copytree(archive.parent, tmp_path / "run")
    result = allennlp(*train_arguments(run, learned, settings), "--force")
    assert result.status and message in result.err
    assert (run / "model.tar.gz").read_bytes() == archive.read_bytes()


def test_force_replaces_only_a_run_that_holds_no_input(
    allennlp, train_arguments, archive, learned, tmp_path
):
    (tmp_path / "config.json").write_text("{}")
    assert "is not a training run" in allennlp(*train_arguments(tmp_path, learned), "-f").err
    run = shutil.copytree(archive.parent, tmp_path / "run")
    inside = Path(shutil.copy(learned, run))
    assert f"would delete {inside}" in allennlp(*train_arguments(run, inside), "-f").err
    continued = train_arguments(run, learned, {"model.continue_from": run / "model.tar.gz"})
    assert "would delete" in allennlp(*continued, "-f").err
    assert inside.exists()
    assert allennlp(*train_arguments(run, learned), "-f").status == 0
    assert not inside.exists()


@pytest.mark.parametrize("command", ["predict", "evaluate"])
def test_an_input_is_never_the_output(allennlp, archive, learned, tmp_path, command):
    model, data = (
        Path(shutil.copy(archive, tmp_path / "model")),
        Path(shutil.copy(learned, tmp_path)),
    )
    for output in (model, data):
        result = allennlp(command, model, data, "--output-file", output)
        assert "both an input and the output" in result.err
    assert (model.read_bytes(), data.read_bytes()) == (archive.read_bytes(), learned.read_bytes())


def test_a_bad_line_keeps_the_earlier_output_or_becomes_an_error_record(
    allennlp, archive, tmp_path
):
    source, output = tmp_path / "in.jsonl", tmp_path / "out.jsonl"
    source.write_text('{"text": "a"}\n{"text": \n{"text": "c"}\n', encoding="utf-8-sig")
    output.write_text("earlier")
    assert "in.jsonl, line 2" in allennlp("predict", archive, source, "--output-file", output).err
    assert output.read_text() == "earlier"
    lines = allennlp("predict", archive, source, "--keep-going").out.splitlines()
    assert [json.loads(line).get("text") for line in lines] == ["a", None, "c"]
    assert "line 2" in json.loads(lines[1])["error"]


def repacked(archive, path, changes):
    """A copy of the archive. A change is a member's new bytes, or a function of its JSON."""
    with tarfile.open(archive) as old, tarfile.open(path, "w:gz", compresslevel=0) as new:
        for member in old:
            if member.name not in changes:
                new.addfile(member, old.extractfile(member))
        for name, change in changes.items():
            member = tarfile.TarInfo(name)
            if isinstance(change, Path):
                member.type, member.linkname, change = tarfile.SYMTYPE, str(change), b""
            elif callable(change):
                change = json.dumps(change(json.load(old.extractfile(name)))).encode()
            member.size = len(change)
            new.addfile(member, io.BytesIO(change))
    return path


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def hostile_changes(sprung):
    weights = io.BytesIO()
    torch.save(Trap(sprung), weights)

    def reader(settings):
        return {"config.json": lambda config: config | {"dataset_reader": settings}}

    indexers = {"t": {"type": "pretrained_transformer", "model_name": str(sprung.parent)}}
    return {
        "escaping path": ({"../sprung": b""}, "not a whole model archive"),
        "link": ({"vocabulary/tokens.txt": sprung}, "not a whole model archive"),
        "jsonnet": ({"config.json": b'{a: std.extVar("HOME")}'}, "not a whole model archive"),
        "pickle": ({"weights.th": weights.getvalue()}, "not a whole model archive"),
        "dotted type": (
            reader({"type": "logging.FileHandler", "filename": str(sprung)}),
            "asks to import",
        ),
        "hub model": (
            reader({"type": "sequence_tagging", "token_indexers": indexers}),
            "asks to load",
        ),
        "other archive": (
            {
                "config.json": lambda c: (
                    c | {"model": {"type": "from_archive", "archive_file": str(sprung.parent)}}
                )
            },
            "asks to read",
        ),
        "newer format": ({"encoder/format.json": b'{"version": 99}'}, "upgrade span_aste_allennlp"),
    }


@pytest.mark.parametrize("kind", hostile_changes(Path("unused")))
def test_a_strangers_archive_reaches_nothing_outside_itself(
    allennlp, archive, learned, tmp_path, monkeypatch, kind
):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    changes, message = hostile_changes(tmp_path / "sprung")[kind]
    result = allennlp("predict", repacked(archive, tmp_path / "bad.tar.gz", changes), learned)
    assert result.status and message in result.err
    assert [path.name for path in tmp_path.iterdir()] == ["bad.tar.gz"]


def test_an_encoders_stored_config_names_no_code(allennlp, archive, learned, tmp_path):
    extra = {"_attn_implementation": "someone/kernel", "auto_map": {"AutoModel": "evil.Model"}}
    changed = repacked(archive, tmp_path / "m.tar.gz", {"encoder/config.json": lambda c: c | extra})
    assert (
        allennlp("predict", changed, learned).out == allennlp("predict", archive, learned).out != ""
    )


def test_a_cut_archive_gets_a_message(allennlp, archive, learned, tmp_path):
    (tmp_path / "cut.tar.gz").write_bytes(archive.read_bytes()[:20_000])
    assert "not a whole model archive" in allennlp("evaluate", tmp_path / "cut.tar.gz", learned).err


def test_an_archive_runs_offline_and_the_working_directory_is_not_imported(
    archive, learned, tmp_path
):
    for name in ("data", "models", "checklist", "allennlp_models", "spacy"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "__init__.py").write_text("raise SystemExit('imported')")

    def forget_encoder(config):
        config["model"]["encoder"]["model_name"] = "no/such-model"
        return config

    model = repacked(archive, tmp_path / "m.tar.gz", {"config.json": forget_encoder})
    result = subprocess.run(
        [Path(sys.executable).with_name("allennlp"), "predict", model, learned],
        cwd=tmp_path,
        env=os.environ | {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "empty")},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr
    assert len([json.loads(line) for line in result.stdout.splitlines()]) == 24
    assert "Warning" not in result.stderr
