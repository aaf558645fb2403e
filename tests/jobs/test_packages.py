import json
import sys
import tarfile
from pathlib import Path

import pytest

# A reader of the user's own, which the archive below names.
PART = """
from allennlp.data import DatasetReader

@DatasetReader.register("my_reader")
class Mine(DatasetReader.resolve_class_name({!r})[0]):
    pass
"""


def test_a_model_with_a_custom_part_loads_with_its_package(span_aste, fixtures):
    with tarfile.open(fixtures / "released/triplets_1.tar.gz") as archive:
        archive.extractall("model", filter="data")
    config = json.loads(Path("model/config.json").read_bytes())
    Path("my_parts").mkdir()
    Path("my_parts/__init__.py").touch()
    Path("my_parts/reader.py").write_text(PART.format(config["dataset_reader"]["type"]))
    config["dataset_reader"]["type"] = "my_reader"
    Path("model/config.json").write_text(json.dumps(config))
    command = ["extract", fixtures / "released/texts.jsonl", "--model"]
    expected = span_aste(*command, fixtures / "released/triplets_1.tar.gz").out
    refusal, path = span_aste(*command, "model"), sys.path[:]
    assert (refusal.status, "my_reader" in refusal.err) == (2, True)
    assert span_aste(*command, "model", "--include-package", "my_parts")[:2] == (0, expected)
    assert sys.path == path


@pytest.mark.parametrize("name", ["absent", "./absent.py"])
@pytest.mark.parametrize(
    "command", ["extract in.txt", "serve --port 0", "export a b", "distill a in.txt -s b"]
)
def test_a_missing_package_is_one_line(span_aste, command, name):
    Path("in.txt").write_text("Tasty")
    outcome = span_aste(*command.split(), "--include-package", name)
    assert outcome.status == 2
    assert outcome.err.startswith(f"error: cannot import {name} ")
