"""Teach a student from a teacher's soft labels on unlabelled text."""

import json
import subprocess
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from tqdm import tqdm

from span_aste_allennlp.compress.teacher import soft_pipeline
from span_aste_allennlp.extractor import Extractor
from span_aste_allennlp.formats import whole_file, write_jsonl
from span_aste_allennlp.plugin.configs import read_overrides
from span_aste_allennlp.records import Record, text_of


def write_soft_labels(
    teacher: str, records: Iterable[Record], output: Path, inputs: Sequence[str]
) -> list[str]:
    """Texts with no opinion are kept: they teach silence. Gives the teacher's sentiments."""
    output.parent.mkdir(parents=True, exist_ok=True)
    with whole_file(output, [teacher, *inputs]) as stream:
        pipeline = soft_pipeline(Extractor.load(teacher).pipeline)
        texts = (text_of(record) for record in records)
        labelled = Extractor(pipeline).extract(tqdm(texts, unit=" records", delay=1, mininterval=1))
        write_jsonl(labelled, stream)
    return pipeline.task.sentiments  # type: ignore[attr-defined]


def train_student(
    config: str,
    run: Path,
    training_files: list[str],
    dev_files: list[str],
    held_out_files: list[str],
    sentiments: list[str],
    overrides: str,
    packages: Iterable[str] = (),
) -> int:
    """Gives the exit status of `allennlp train`."""
    settings = {
        "train_data_path": training_files,
        "validation_data_path": dev_files or None,
        "held_out_data_path": held_out_files,
        "filter_leaks": True,
        "dataset_reader.soft_labels": True,
        "dataset_reader.sentiments": sentiments,
    }
    changes = json.dumps(settings | read_overrides(overrides))
    # -P keeps the working directory off the import path.
    command = [sys.executable, "-P", "-m", "allennlp", "train", config, "-s", str(run)]
    command += [f"--include-package={name}" for name in packages]
    return subprocess.run([*command, "-o", changes], check=False).returncode
