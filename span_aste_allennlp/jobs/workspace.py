"""The hidden folder beside an output in which a job keeps its work until all of it is done."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.formats.files.output import real_path, sync, writing_to
from span_aste_allennlp.formats.files.source import notes
from span_aste_allennlp.jobs.fingerprint import Fingerprint

_LONGEST_NAME = 50


class Workspace:
    """A job writes under `files`, and calls `keep` once they hold something worth resuming."""

    def __init__(self, output: str | Path) -> None:
        target = real_path(output)
        name = target.name
        if len(name) > _LONGEST_NAME:
            name = name[:_LONGEST_NAME] + hashlib.sha256(os.fsencode(name)).hexdigest()[:8]
        self._output = output
        self._folder = target.with_name(f".{name}.partial")
        self._job = self._folder / "job.json"
        self.files = self._folder / "files"
        self.is_resumed = False
        self._is_kept = False

    @property
    def has_job(self) -> bool:
        return self._job.exists()

    def keep(self) -> None:
        self._is_kept = True

    @contextmanager
    def opened(self, job: Fingerprint, resume: bool) -> Iterator[None]:
        """Take up the earlier work, or start afresh. It is removed once the job is done."""
        with writing_to(self._output), self._locked():
            earlier = self._earlier_job()
            if resume and earlier is not None:
                self._check_same(job, earlier)
                self.is_resumed = self._is_kept = True
            elif resume:
                notes.info("%s has no unfinished run, so this one starts afresh", self._output)
            elif earlier is not None:
                notes.info("starting afresh; another time, --resume continues an unfinished run")
            try:
                if not self.is_resumed:
                    self._start(job)
                yield
                self._is_kept = False
            except OSError as error:
                if self._is_kept:
                    error.add_note("--resume continues from here")
                raise
            finally:
                if not self._is_kept:
                    # A cluster's workers may go on writing for a moment after a failure.
                    shutil.rmtree(self.files, ignore_errors=True)
                    self._job.unlink(missing_ok=True)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        from filelock import FileLock, Timeout

        self._folder.mkdir(0o700, exist_ok=True)  # it holds the user's texts
        lock = FileLock(self._folder / "lock", blocking=False)
        try:
            lock.acquire()
        except Timeout:
            raise InputError(
                f"another run is writing {self._output}; wait for it, or choose another output"
            ) from None
        try:
            yield
        finally:
            is_finished = not self.has_job
            lock.release()
            if is_finished:
                with suppress(OSError):
                    Path(lock.lock_file).unlink(missing_ok=True)
                    self._folder.rmdir()

    def _earlier_job(self) -> Fingerprint | None:
        try:
            return json.loads(self._job.read_bytes())
        except FileNotFoundError, ValueError:  # the run was killed as it began
            return None

    def _check_same(self, job: Fingerprint, earlier: Fingerprint) -> None:
        for part, value in job.items():
            if earlier.get(part) != value:
                raise InputError(
                    f"cannot resume {self._output}: {part} has changed since the run began; "
                    "change it back, or leave --resume out to start afresh"
                )

    def _start(self, job: Fingerprint) -> None:
        self._job.unlink(missing_ok=True)  # first, so that it never describes another job's files
        if self.files.exists():
            shutil.rmtree(self.files)
        self.files.mkdir()
        with self._job.open("w", encoding="utf-8") as stream:
            json.dump(job, stream, indent=2)
            sync(stream)
