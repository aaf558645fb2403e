"""Fetch the pinned upstream wheels, edit them, and lay the result out as packages."""

import re
import shutil
import subprocess
import sys
from fnmatch import fnmatch
from pathlib import Path
from zipfile import ZipFile

from host.edits import EDITS, LEFT_OUT, Edit

HERE = Path(__file__).parent
CRF_TAGGER = "allennlp_models/tagging/models/crf_tagger.py"
NOTICE = "# Changed from AllenNLP 2.10.1 by span_aste_allennlp: see host/edits.py in its source.\n"


def prepare(downloads: Path, destination: Path) -> None:
    framework, models = _fetch(downloads)
    shutil.rmtree(destination, ignore_errors=True)
    with ZipFile(framework) as wheel:
        wheel.extractall(destination, [name for name in wheel.namelist() if _is_shipped(name)])
        licence = wheel.read("allennlp-2.10.1.dist-info/LICENSE")
    with ZipFile(models) as wheel:
        wheel.extract(CRF_TAGGER, destination)
    for folder in Path(CRF_TAGGER).parents[:-1]:
        (destination / folder / "__init__.py").touch()
    for package in ("allennlp", "allennlp_models"):
        (destination / package / "LICENSE").write_bytes(licence)
    for added in (HERE / "added").glob("*.py"):
        shutil.copy(added, destination / "allennlp")
    for edit in EDITS:
        apply(edit, destination / "allennlp")


def apply(edit: Edit, package: Path) -> None:
    path = package / edit.path
    source = path.read_text(encoding="utf-8").removeprefix(NOTICE)
    # "…" in an edit stands for any text, so that long passages need not be quoted.
    pattern = ".*?".join(map(re.escape, edit.old.split("…")))
    source, count = re.subn(pattern, lambda _: edit.new, source, flags=re.DOTALL)
    if count != edit.times:
        raise RuntimeError(f"{edit.path}: {edit.old!r} matched {count} times, not {edit.times}")
    path.write_text(NOTICE + source, encoding="utf-8")


def _fetch(downloads: Path) -> list[Path]:
    names = ("allennlp", "allennlp_models")
    wheels = [downloads / f"{name}-2.10.1-py3-none-any.whl" for name in names]
    command = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--require-hashes"]
    command += ["-r", str(HERE / "requirements.txt"), "--dest", str(downloads)]
    if all(wheel.exists() for wheel in wheels):
        command += ["--no-index", "--find-links", str(downloads)]  # only checks the hashes
    subprocess.run(command, check=True)
    return wheels


def _is_shipped(name: str) -> bool:
    left_out = any(fnmatch(name, f"allennlp/{pattern}") for pattern in LEFT_OUT)
    return name.startswith("allennlp/") and not left_out
