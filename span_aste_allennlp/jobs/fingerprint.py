"""All that decides a job's results, so that a resumed job can be shown to be the same one."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from span_aste_allennlp.formats.texts.options import TextOptions
from span_aste_allennlp.pipeline.options import ExtractionOptions
from span_aste_allennlp.version import VERSION

type Fingerprint = dict[str, str]  # each key finishes the sentence "... has changed"


def fingerprint(
    inputs: Iterable[str | Path],
    model: str,
    reading: TextOptions,
    options: ExtractionOptions,
    **settings: object,
) -> Fingerprint:
    """Files count by their contents, so they may be touched or moved."""
    # A suffix chooses the reader, and an error record quotes the path.
    names = (lambda path: path) if reading.keep_going else (lambda path: Path(path).suffix)
    return {
        "the input": repr([(str(names(path)), _digest(Path(path))) for path in inputs]),
        "the model": _model_digest(model),
        "the version of span-aste": VERSION,
        **{
            f"the option for {name.replace('_', ' ')}": repr(value)
            for name, value in (vars(reading) | vars(options) | settings).items()
        },
    }


def _model_digest(model: str) -> str:
    path = Path(model)
    if (manifest := path / "manifest.json").is_file():
        return _digest(manifest)  # it holds the other files' digests, which loading checks
    if path.is_dir():
        return repr([_digest(file) for file in sorted(path.iterdir()) if file.is_file()])
    return _digest(path) if path.is_file() else model


def _digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
