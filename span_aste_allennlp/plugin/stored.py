"""The files that we add to an archive, and continuing from another archive's weights."""

import json
import logging
import tarfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from pickle import UnpicklingError
from tempfile import TemporaryDirectory
from typing import Any

import torch
from allennlp._files import PARTIAL_FILES
from allennlp.common.checks import ConfigurationError
from allennlp.common.file_utils import cached_path
from allennlp.models.archival import extracted_archive, get_weights_path

from span_aste_allennlp.errors import InputError, located
from span_aste_allennlp.plugin.dataset_readers.fields import SENTIMENT_LABELS

logger = logging.getLogger(__name__)

FORMAT_VERSION = 1
_ENCODER = "encoder"
_ENCODER_WEIGHTS = "network.encoder."


def save_encoder(encoder: Any, run: Path) -> None:
    folder = run / _ENCODER
    folder.mkdir(exist_ok=True)
    # A recovered run saves these again, and must not damage the ones that its best weights need.
    prefix, suffix = PARTIAL_FILES.split("*")
    with TemporaryDirectory(suffix, prefix, run) as scratch:
        encoder.save(Path(scratch))
        marker = json.dumps({"version": FORMAT_VERSION})
        Path(scratch, "format.json").write_text(marker, encoding="utf-8")
        for path in sorted(Path(scratch).rglob("*")):
            target = folder / path.relative_to(scratch)
            if path.is_dir():
                target.mkdir(exist_ok=True)
            else:
                path.replace(target)


def encoder_folder(archive: Path) -> Path:
    marker = archive / _ENCODER / "format.json"
    if not marker.exists():
        raise InputError(f'it has no encoder; train with include_in_archive: ["{_ENCODER}"]')
    version = json.loads(marker.read_bytes())["version"]
    if version > FORMAT_VERSION:
        raise InputError(
            f"its format is version {version}, and this release reads up to {FORMAT_VERSION}; "
            "upgrade span_aste_allennlp"
        )
    return marker.parent


@contextmanager
def reading(archive: str | Path) -> Iterator[str]:
    """Gives the archive's local path, and turns the ways it can be damaged into one message."""
    path = cached_path(archive)
    damage = (tarfile.TarError, zlib.error, EOFError, UnpicklingError, json.JSONDecodeError)
    with located(str(archive)):
        try:
            yield path
        except (*damage, FileNotFoundError, KeyError, RuntimeError) as error:
            cause = str(error).partition("\n")[0]
            raise InputError(
                f"not a whole model archive ({cause}); "
                "give the model.tar.gz that `allennlp train` wrote"
            ) from None
        except (ConfigurationError, ValueError) as error:
            raise InputError(str(error)) from None


@contextmanager
def opened(archive: str) -> Iterator[Path]:
    with reading(archive) as path:
        if Path(path).is_dir():
            yield Path(path)
        else:
            with extracted_archive(path) as folder:
                yield Path(folder)


def copy_weights(archive: Path, model: Any) -> None:
    """Copy all that the two models share: everything, or between tasks the encoder."""
    old = torch.load(get_weights_path(archive), map_location="cpu", weights_only=True)
    new = model.state_dict()
    old_labels = archive / "vocabulary" / f"{SENTIMENT_LABELS}.txt"
    labels = list(model.vocab.get_token_to_index_vocabulary(SENTIMENT_LABELS))
    if old_labels.exists() != bool(labels):
        names = [name for name in new if name.startswith(_ENCODER_WEIGHTS)]
    else:
        # The encoder is built with no values of its own, so none of its weights may be missing.
        names = [name for name in new if name in old or name.startswith(_ENCODER_WEIGHTS)]
        if fresh := sorted(new.keys() - names):
            logger.info(
                "The archive lacks these weights, so they start afresh: %s", ", ".join(fresh)
            )
        if labels and old_labels.read_text(encoding="utf-8").splitlines() != labels:
            logger.warning("The sentiment labels differ from the archive's, so they start afresh.")
            names = [name for name in names if "pair_scorer.classifier.output" not in name]
    for name in names:
        if name not in old or old[name].shape != new[name].shape:
            raise InputError(
                f"its model differs from this config's at {name}; "
                "continue with the config that trained it"
            )
    model.load_state_dict({name: old[name] for name in names}, strict=False)
