"""The Python interface."""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from numbers import Real
from pathlib import Path
from typing import Any, cast
from uuid import UUID, uuid4

from span_aste_allennlp.errors import InputError, needing_extra
from span_aste_allennlp.formats.categories import Categories, read_categories
from span_aste_allennlp.pipeline.labelling import Pipeline
from span_aste_allennlp.pipeline.options import ExtractionOptions
from span_aste_allennlp.records import ErrorRecord, Record
from span_aste_allennlp.runtime import folder

READY_MODEL = Path(__file__).parent / "bundled/model"


class ShownRecord(dict[str, Any]):
    """A plain record that a notebook displays with its triplets highlighted."""

    def _repr_html_(self) -> str:
        from span_aste_allennlp.report.notebook import record_html

        return record_html(self)

    def __reduce__(self) -> tuple[object, ...]:
        """Pickles as a plain dict, so that loading it does not need this package."""
        return dict, (dict(self),)


class Extractor:
    """Finds triplets, or sarcasm targets, in raw text."""

    def __init__(self, pipeline: Pipeline, origin: tuple[object, ...] | None = None) -> None:
        self.pipeline = pipeline
        self._origin = origin  # what another process needs to load the same model

    @classmethod
    def load(cls, model: str | Path | None = None, device: str | None = None) -> Extractor:
        """Load the ready model, a `model.tar.gz`, or a folder that `span-aste export` wrote.

        `device` is `cpu`, `cuda` or `cuda:N`. By default an archive takes a GPU if there is one,
        and the others take the CPU.
        """
        device = None if device is None else str(device)  # it may be a torch.device
        place = model_place(model)
        if folder.is_exported(place):
            pipeline = _load_exported(Path(place), device)
        else:
            with needing_extra("train", "a model archive"):
                from span_aste_allennlp.plugin.predictors.loading import load_predictor
            pipeline = load_predictor(place, device=device).pipeline
        return cls(pipeline, (None if model is None else place, device, uuid4()))

    def extract(
        self,
        texts: Iterable[str | Record | None],
        *,
        threshold: float | None = None,
        targets: Sequence[str] | None = None,
        categories: Categories | None = None,
        explicit_only: bool = False,
    ) -> Iterator[Record]:
        """One record for each text or record given, lazily and in order.

        `threshold` is the least confidence to keep. With `targets`, only opinions about those
        words or phrases are looked for. `categories` is a shipped list's name, a file, a list of
        lines or a dict of example words. `explicit_only` leaves out what has a null span.
        """
        if hasattr(texts, "columns"):  # iterating over a table gives its columns or their names
            raise InputError(
                'extract takes texts, not a whole table; give one column, as in frame["review"], '
                'or rows that have a "text", as in frame.to_dict("records")'
            )
        named = None if categories is None else read_categories(categories)
        options = ExtractionOptions(threshold, targets, named, explicit_only)
        items = [texts] if isinstance(texts, str | dict) or _is_missing(texts) else texts
        return (
            record if isinstance(record, ErrorRecord) else ShownRecord(record)
            for record in self.pipeline.extract(map(_as_record, items), options)
        )

    def __reduce__(self) -> tuple[object, ...]:
        """Pickles as the model's place, and is loaded from there again."""
        if self._origin is None:
            return Extractor, (self.pipeline,)
        return _unpickled, self._origin


def model_place(model: str | Path | None) -> str:
    """A model's address, or a path that holds in any working folder."""
    if "://" in str(model):
        return str(model)
    path = READY_MODEL if model is None else Path(model).expanduser()
    if not path.exists():
        raise InputError(f"{model}: no such file or folder; check the model's path")
    return str(path.absolute())


@lru_cache(maxsize=1)
def _unpickled(model: str | None, device: str | None, _loading: UUID) -> Extractor:
    """A pool sends the extractor again with every task, and one loading serves them all."""
    return Extractor.load(model, device)


def _load_exported(path: Path, device: str | None) -> Pipeline:
    from span_aste_allennlp.runtime.network import OnnxNetwork

    pipeline = folder.load(path)
    if device is None or device == "cpu":
        return pipeline
    if not (gpu := re.fullmatch(r"cuda(?::([0-9]+))?", device)):
        raise InputError(f"unknown device {device!r}; use cpu, cuda, or cuda:N for GPU number N")
    network = cast(OnnxNetwork, pipeline.network)
    network.move_to_gpu(int(gpu[1] or 0))
    return replace(pipeline, **network.batching)


def _as_record(item: Any) -> Record:
    if isinstance(item, dict):
        return item | {"text": ""} if _is_missing(item.get("text", "")) else item
    if _is_missing(item):
        return {"text": ""}
    return {"text": item} if isinstance(item, str) else item


def _is_missing(value: object) -> bool:
    if isinstance(value, Real):
        return value != value
    pandas = sys.modules.get("pandas")  # its own marks exist only once it has been imported
    return value is None or (pandas is not None and (value is pandas.NA or value is pandas.NaT))
