"""Finds the shards, and makes the output folder appear whole or not at all."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.jobs.fingerprint import Fingerprint
from span_aste_allennlp.jobs.workspace import Workspace

FINISHED = "finished"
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
def whole_folder(output: Path, job: Fingerprint, resume: bool) -> Iterator[Workspace | None]:
    """A workspace whose `FINISHED` folder becomes `output` if all goes well.

    Gives None for a resumed job that was killed only after its output had appeared.
    """
    target, workspace = output.resolve(), Workspace(output)
    finished = workspace.files / FINISHED
    is_taken = target.exists() and (not target.is_dir() or any(target.iterdir()))
    if is_taken and not (resume and workspace.has_job and not finished.exists()):
        finished_already = ", so there is no job to resume" if resume else ""
        raise InputError(
            f"{output} is not an empty folder{finished_already}; choose another, or remove it"
        )
    if not target.parent.is_dir():
        raise InputError(f"{output}: the folder {output.parent} does not exist; create it first")
    with workspace.opened(job, resume):
        if is_taken:
            yield None
            return
        if not finished.exists():
            shutil.rmtree(workspace.files, ignore_errors=True)  # a killed clean-up left any part
            finished.mkdir(parents=True)
        yield workspace
        if target.exists():
            target.rmdir()  # Windows renames nothing onto a folder, even an empty one
        finished.rename(target)


def _shards_under(folder: Path) -> list[Path]:
    return sorted(
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in _SHARD_SUFFIXES
        and path.is_file()
        and not any(part.startswith((".", "_")) for part in path.relative_to(folder).parts)
    )
