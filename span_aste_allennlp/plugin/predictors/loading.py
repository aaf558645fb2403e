"""Loading a predictor from an archive, on a device."""

from pathlib import Path
from typing import Any

from allennlp.models import load_archive
from allennlp.predictors import Predictor

from span_aste_allennlp.modules.cpu_kernels import prefer_onednn
from span_aste_allennlp.plugin import stored
from span_aste_allennlp.plugin.hardware import cuda_number, shorten_weights
from span_aste_allennlp.plugin.predictors.records import RecordPredictor


def load_predictor(
    archive: str | Path,
    device: str | None = None,
    name: str | None = None,
    tune: bool = True,
    **options: Any,
) -> Any:
    """`device` is "cpu", "cuda", "cuda:1" or None, which takes a GPU if there is one.

    `tune` fits the weights to the device. `options` go to AllenNLP's `load_archive`.
    """
    number = cuda_number(device)
    with stored.reading(archive) as path:
        loaded = load_archive(path, number, **options)
    predictor = Predictor.from_archive(loaded, name)
    if tune and isinstance(predictor, RecordPredictor):
        shorten_weights(loaded.model.network.encoder, loaded.model.precision, for_training=False)
        prefer_onednn(loaded.model.network.encoder)
    return predictor
