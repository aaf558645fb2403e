"""The exported folder: a graph, its word pieces, and a manifest with all other settings."""

import hashlib
import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from span_aste_allennlp.errors import InputError, located
from span_aste_allennlp.pipeline.labelling import Pipeline
from span_aste_allennlp.pipeline.task import Task
from span_aste_allennlp.sarcasm.answers import CommentSegmenter
from span_aste_allennlp.sarcasm.task import SarcasmTask
from span_aste_allennlp.text.pieces import PieceSplitter
from span_aste_allennlp.text.segments import Segmenter
from span_aste_allennlp.triplets.decoding import TripletDecoder
from span_aste_allennlp.triplets.points import PointDecoder
from span_aste_allennlp.triplets.task import TripletTask

FORMAT_VERSION = 2
_MANIFEST, _GRAPH = "manifest.json", "model.onnx"
_DECODER_KEYS = ("decoder", "explicit_decoder")
_FILES = (_GRAPH, "tokenizer.json", "pieces.json")


def is_exported(path: str | Path) -> bool:
    return any(Path(path, name).exists() for name in (_MANIFEST, _GRAPH))


def save(pipeline: Pipeline, graph: bytes, folder: Path) -> None:
    (folder / _GRAPH).write_bytes(graph)
    pipeline.splitter.save(folder)
    manifest = {
        "format_version": FORMAT_VERSION,
        "task": "triplets" if isinstance(pipeline.task, TripletTask) else "sarcasm",
        "task_settings": _settings_of(pipeline.task),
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
            task, segmenter = _task_of(manifest)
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
    for name in _FILES:
        if _digest(folder / name) != manifest["sha256"][name]:
            raise _damaged(f"{name} has changed")


def _task_of(manifest: dict[str, Any]) -> tuple[Task, Segmenter]:
    settings = manifest["task_settings"]
    if manifest["task"] == "sarcasm":
        return SarcasmTask(**settings), CommentSegmenter(**manifest["segmenter"])
    decoders = {key: _decoder(**settings[key]) for key in _DECODER_KEYS if settings.get(key)}
    task = TripletTask(**settings | decoders)
    return task, Segmenter(**manifest["segmenter"])


def _settings_of(task: Any) -> dict[str, Any]:
    settings = asdict(task)
    if isinstance(task, TripletTask):
        del settings["explicit_only"], settings["listed"]
        for key in _DECODER_KEYS:
            if isinstance(getattr(task, key), PointDecoder):
                settings[key]["type"] = "points"
    return settings


def _decoder(type: str = "greedy", **settings: Any) -> TripletDecoder:
    return {"greedy": TripletDecoder, "points": PointDecoder}[type](**settings)


def _damaged(cause: str) -> InputError:
    return InputError(f"the exported model is damaged ({cause}); copy or export it again")


def _digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
