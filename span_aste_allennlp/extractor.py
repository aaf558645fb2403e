"""The Python interface."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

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

    def __init__(self, pipeline: Pipeline) -> None:
        self.pipeline = pipeline

    @classmethod
    def load(cls, model: str | Path | None = None) -> Extractor:
        """Load the ready model, a `model.tar.gz`, or a folder that `span-aste export` wrote."""
        if model is None:
            model = READY_MODEL
        if folder.is_exported(model):
            return cls(folder.load(Path(model)))
        from span_aste_allennlp.plugin.predictors.loading import load_predictor

        return cls(load_predictor(model).pipeline)

    def extract(
        self,
        texts: Iterable[str | Record],
        *,
        threshold: float | None = None,
        targets: Sequence[str] | None = None,
    ) -> Iterator[Record]:
        """One record for each text or record given, lazily and in order.

        `threshold` drops what has a lower confidence. With `targets`, only opinions about those
        words or phrases are looked for.
        """
        options = ExtractionOptions(threshold, targets)
        items = [texts] if isinstance(texts, str | dict) else texts
        records = ({"text": item} if isinstance(item, str) else item for item in items)
        return (
            record if isinstance(record, ErrorRecord) else ShownRecord(record)
            for record in self.pipeline.extract(records, options)
        )
