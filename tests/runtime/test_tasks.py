import json
import shutil
from dataclasses import dataclass, replace

import pytest

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.runtime import folder, tasks
from span_aste_allennlp.sarcasm.answers import CommentSegmenter
from span_aste_allennlp.sarcasm.task import SarcasmTask
from span_aste_allennlp.triplets.decoding import TripletDecoder
from span_aste_allennlp.triplets.points import PointDecoder
from span_aste_allennlp.triplets.task import TripletTask


@dataclass
class Keywords:
    most: int = 3


@pytest.fixture
def released(fixtures):
    return fixtures / "released/exported_1"


@pytest.fixture
def saved(released, tmp_path):
    """Saves the released network with other parts, and gives the manifest."""

    def save(**parts):
        pipeline = replace(folder.load(released), **parts)
        folder.save(pipeline, (released / "model.onnx").read_bytes(), tmp_path)
        return json.loads((tmp_path / "manifest.json").read_bytes())

    return save


def test_a_triplet_task_keeps_each_of_its_decoders(saved, tmp_path):
    points = PointDecoder(first_weights=[0.2, 0.8, 0.0], later_weights=[0.9, 0.1, 0.0])
    task = TripletTask(["good", "bad"], points, TripletDecoder(threshold=0.25))
    manifest = saved(task=task)
    assert manifest["task"] == "triplets"
    assert manifest["task_settings"]["decoder"]["type"] == "points"
    assert folder.load(tmp_path).task == task


def test_a_sarcasm_task_keeps_its_segmenter(saved, tmp_path):
    manifest = saved(task=SarcasmTask(spans_are_final=True), segmenter=CommentSegmenter())
    assert (manifest["task"], manifest["task_settings"]) == ("sarcasm", {"spans_are_final": True})
    loaded = folder.load(tmp_path)
    assert (loaded.task, loaded.segmenter) == (SarcasmTask(True), CommentSegmenter())


def test_one_line_of_the_table_adds_a_task(saved, tmp_path, monkeypatch):
    with pytest.raises(InputError, match="Keywords cannot be exported"):
        saved(task=Keywords(7))
    monkeypatch.setitem(tasks.TASKS, "keywords", tasks.StoredTask(Keywords))
    assert saved(task=Keywords(7))["task"] == "keywords"
    assert folder.load(tmp_path).task == Keywords(7)


def test_a_folder_of_an_unknown_task_asks_for_an_upgrade(released, tmp_path):
    copy = shutil.copytree(released, tmp_path / "model")
    manifest = json.loads((copy / "manifest.json").read_bytes()) | {"task": "keywords"}
    (copy / "manifest.json").write_text(json.dumps(manifest), encoding="utf-8")
    with pytest.raises(InputError, match=r"its task is 'keywords'.*upgrade"):
        folder.load(copy)
