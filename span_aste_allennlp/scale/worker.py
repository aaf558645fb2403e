"""What runs in Ray's processes. Failures are returned, since Ray logs whatever is raised."""

import pickle
import traceback
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.extractor import Extractor
from span_aste_allennlp.jobs.extraction import Extract
from span_aste_allennlp.jobs.packages import include_packages
from span_aste_allennlp.pipeline.options import ExtractionOptions
from span_aste_allennlp.scale.parts import Parts

# Ray Data retries for ever, even a part that exhausts each worker's memory.
MAX_ATTEMPTS = 4


@dataclass(frozen=True)
class Settings:
    model: str | None
    cores: int = 1
    options: ExtractionOptions = field(default_factory=ExtractionOptions)
    device: str = "cpu"
    packages: Sequence[str] = ()
    working_folder: Path = field(default_factory=Path.cwd)  # the command's, to find packages in


def split_shard(parts: Parts, shard: Path, number: int) -> list[str] | Exception:
    try:
        return parts.split(shard, number)
    except Exception as error:
        return _without_text(error)


class PartExtractor:
    """The Ray Data stage. A batch is the name of one part, and the model is loaded once."""

    def __init__(self, parts: Parts, settings: Settings) -> None:
        self._parts = parts
        self._settings = settings

    def __call__(self, batch: dict[str, Any]) -> dict[str, list[Any]]:
        """Gives the failure, pickled since a row of Ray's holds only plain values."""
        (name,) = batch["item"]
        try:
            if self._parts.count_attempt(name) > MAX_ATTEMPTS:
                raise OSError(
                    f"{MAX_ATTEMPTS} workers died on {name}; if memory ran out, "
                    "lower --workers or --part-size"
                )
            self._parts.extract(name, self._extract)
        except Exception as error:
            return {"failure": [pickle.dumps(_without_text(error))]}
        return {"failure": [b""]}

    @cached_property
    def _extract(self) -> Extract:
        settings = self._settings
        include_packages(settings.packages, settings.working_folder)
        extractor = Extractor.load(settings.model, settings.device)
        # An exported model would take every core. Ray itself tells torch its share.
        if extractor.pipeline.workers:
            extractor.pipeline.workers = settings.cores if settings.cores > 1 else 0
        return partial(extractor.pipeline.extract, options=settings.options)


def _without_text(error: Exception) -> Exception:
    if isinstance(error, InputError | OSError):
        return error
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return OSError(f"a worker met {type(error).__name__} in {frame.filename}, line {frame.lineno}")
