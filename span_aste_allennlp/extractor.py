"""The Python interface."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.pipeline import Pipeline
from span_aste_allennlp.records import ErrorRecord, Record
from span_aste_allennlp.runtime import folder
from span_aste_allennlp.tasks import TripletTask
from span_aste_allennlp.text.terms import Terms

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
        from span_aste_allennlp.plugin.predictor import load_predictor

        return load_predictor(model).extractor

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
        if threshold is not None and not 0 <= threshold <= 1:
            raise InputError(f"the threshold is {threshold}; it must be from 0 to 1")
        terms = None
        if targets is not None:
            if not isinstance(self.pipeline.task, TripletTask):
                raise InputError("a list of targets needs a triplet model")
            phrases = [targets] if isinstance(targets, str) else targets
            terms = Terms(phrases, self.pipeline.max_span_width)
        items = [texts] if isinstance(texts, str | dict) else texts
        records = ({"text": item} if isinstance(item, str) else item for item in items)
        annotate = self.pipeline.task.annotate
        return (
            record
            if isinstance(record, ErrorRecord)
            else ShownRecord(annotate(record, labels.at_least(threshold) if threshold else labels))
            for record, labels in self.pipeline.label(records, terms)
        )
