"""The tasks that an exported folder can hold. To add one, give it a line in `TASKS`."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.pipeline.task import Task
from span_aste_allennlp.sarcasm.answers import CommentSegmenter
from span_aste_allennlp.sarcasm.task import SarcasmTask
from span_aste_allennlp.text.segments import Segmenter
from span_aste_allennlp.triplets.decoding import TripletDecoder
from span_aste_allennlp.triplets.points import PointDecoder
from span_aste_allennlp.triplets.task import TripletTask

type Settings = dict[str, Any]
_DECODER_KEYS = ("decoder", "explicit_decoder")


@dataclass(frozen=True)
class StoredTask:
    """How a manifest holds a task. The defaults suit a dataclass of JSON values."""

    task: type[Task]
    segmenter: type[Segmenter] = Segmenter
    settings_of: Callable[[Any], Settings] = asdict
    arguments_of: Callable[[Settings], Settings] = dict


def _triplet_settings(task: TripletTask) -> Settings:
    settings = asdict(task)
    del settings["explicit_only"], settings["listed"]
    for key in _DECODER_KEYS:
        if isinstance(getattr(task, key), PointDecoder):
            settings[key]["type"] = "points"
    return settings


def _triplet_arguments(settings: Settings) -> Settings:
    return settings | {key: _decoder(**settings[key]) for key in _DECODER_KEYS if settings.get(key)}


def _decoder(type: str = "greedy", **settings: Any) -> TripletDecoder:
    return {"greedy": TripletDecoder, "points": PointDecoder}[type](**settings)


# By their names in manifests, which released folders hold.
TASKS = {
    "triplets": StoredTask(TripletTask, Segmenter, _triplet_settings, _triplet_arguments),
    "sarcasm": StoredTask(SarcasmTask, CommentSegmenter),
}


def name_of(task: Task) -> str:
    for name, stored in TASKS.items():
        if isinstance(task, stored.task):
            return name
    raise InputError(
        f"{type(task).__name__} cannot be exported, since an exported folder holds only these "
        f"tasks: {', '.join(TASKS)}; use the model's archive"
    )
