"""Finds the shards, and makes the output folder appear whole or not at all."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from span_aste_allennlp.errors import InputError

_SHARD_SUFFIXES = (".jsonl", ".ndjson", ".json", ".parquet")


def find_shards(inputs: Iterable[Path]) -> list[Path]:
    """In the order given, and a folder's by name. Empty files, which Spark writes, are skipped."""
    shards = []
    for path in inputs:
        if not (path.is_file() or path.is_dir()):
            raise InputError(f"{path}: no such file or folder; check the path")
        found = _shards_under(path) if path.is_dir() else [path]
        if not found:
            raise InputError(f"{path} holds no .jsonl or .parquet file; name the files themselves")
        shards += [shard.absolute() for shard in found if shard.stat().st_size]
    return shards


@contextmanager
def whole_folder(output: Path) -> Iterator[tuple[Path, Path]]:
    """A folder for scratch files, and one that becomes `output` if all goes well."""
    target = output.resolve()
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise InputError(f"{output} is not an empty folder; choose another, or remove it")
    if not target.parent.is_dir():
        raise InputError(f"{output}: the folder {output.parent} does not exist; create it first")
    prefix = f".{target.name[:50]}."
    # A cluster's workers may go on writing for a moment after a failure.
    with TemporaryDirectory(".partial", prefix, target.parent, ignore_cleanup_errors=True) as name:
        finished = Path(name, "finished")
        finished.mkdir()
        yield Path(name), finished
        finished.replace(target)


def _shards_under(folder: Path) -> list[Path]:
    return sorted(
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in _SHARD_SUFFIXES
        and path.is_file()
        and not any(part.startswith((".", "_")) for part in path.relative_to(folder).parts)
    )
