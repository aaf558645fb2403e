"""The exported folder: a graph, its word pieces, and a manifest with all other settings."""

import hashlib
import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from span_aste_allennlp.errors import InputError, located
from span_aste_allennlp.pipeline.labelling import Pipeline
from span_aste_allennlp.runtime import tasks
from span_aste_allennlp.text.pieces import PieceSplitter

FORMAT_VERSION = 2
_MANIFEST, _GRAPH = "manifest.json", "model.onnx"
_FILES = (_GRAPH, "tokenizer.json", "pieces.json")


def is_exported(path: str | Path) -> bool:
    return any(Path(path, name).exists() for name in (_MANIFEST, _GRAPH))


def save(pipeline: Pipeline, graph: bytes, folder: Path) -> None:
    task_name = tasks.name_of(pipeline.task)
    (folder / _GRAPH).write_bytes(graph)
    pipeline.splitter.save(folder)
    manifest = {
        "format_version": FORMAT_VERSION,
        "task": task_name,
        "task_settings": tasks.TASKS[task_name].settings_of(pipeline.task),
        "segmenter": asdict(pipeline.segmenter),
        "max_span_width": pipeline.max_span_width,
        "sha256": {name: _digest(folder / name) for name in _FILES},
    }
    (folder / _MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n")


def load(folder: Path) -> Pipeline:
    from span_aste_allennlp.runtime.network import OnnxNetwork

    with located(str(folder)):
        try:
            manifest = json.loads((folder / _MANIFEST).read_bytes())
            _check(manifest, folder)
            stored = tasks.TASKS[manifest["task"]]
            task = stored.task(**stored.arguments_of(manifest["task_settings"]))
            segmenter = stored.segmenter(**manifest["segmenter"])
            max_span_width = manifest["max_span_width"]
        except (OSError, json.JSONDecodeError, UnicodeError, KeyError, TypeError) as error:
            raise _damaged(f"{type(error).__name__}: {error}") from None
    network = OnnxNetwork((folder / _GRAPH).read_bytes())
    splitter = PieceSplitter.load(folder)
    return Pipeline(segmenter, splitter, network, task, max_span_width, **network.batching)


def _check(manifest: dict[str, Any], folder: Path) -> None:
    if manifest["format_version"] > FORMAT_VERSION:
        raise InputError(
            f"its format is version {manifest['format_version']}, and this release reads up to "
            f"{FORMAT_VERSION}; upgrade span_aste_allennlp"
        )
    if manifest["task"] not in tasks.TASKS:
        raise InputError(
            f"its task is {manifest['task']!r}, and this release knows {', '.join(tasks.TASKS)}; "
            "upgrade span_aste_allennlp"
        )
    for name in _FILES:
        if _digest(folder / name) != manifest["sha256"][name]:
            raise _damaged(f"{name} has changed")


def _damaged(cause: str) -> InputError:
    return InputError(f"the exported model is damaged ({cause}); copy or export it again")


def _digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
