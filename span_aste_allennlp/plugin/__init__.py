"""The AllenNLP plugin. Importing it registers every part."""

from importlib.util import find_spec
from pathlib import Path


def _check_host() -> None:
    # The file is read rather than imported: stock AllenNLP would crash on import.
    spec = find_spec("allennlp")
    if not (spec and spec.origin and b"SPAN_ASTE_HOST" in Path(spec.origin).read_bytes()):
        raise ImportError(
            "the AllenNLP that comes with span_aste_allennlp was replaced or removed. To repair "
            "it, run `pip uninstall allennlp allennlp-models span_aste_allennlp`, then install "
            "span_aste_allennlp again."
        )


_check_host()

from span_aste_allennlp.plugin import (  # noqa: E402, F401
    commands,
    dataset_readers,
    metrics,
    models,
    predictors,
    training,
)
