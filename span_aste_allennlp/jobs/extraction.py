"""Extraction from one file to another, shared by `span-aste extract` and `allennlp predict`."""

import argparse
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.formats import read_texts, whole_file
from span_aste_allennlp.formats.categories import SHIPPED
from span_aste_allennlp.formats.files.output import check_output, is_stream
from span_aste_allennlp.formats.results.writers import RECORD_FORMATS, format_for, write_records
from span_aste_allennlp.formats.texts.options import TextOptions
from span_aste_allennlp.jobs.fingerprint import Fingerprint
from span_aste_allennlp.jobs.journal import Journal
from span_aste_allennlp.jobs.progress import counted, note_bad_records, progress_bar, without_notes
from span_aste_allennlp.jobs.workspace import Workspace
from span_aste_allennlp.pipeline.options import ExtractionOptions
from span_aste_allennlp.records import ErrorRecord, Record, text_of

Extract = Callable[[Iterable[Record]], Iterator[Record]]

# A float model's last digit depends on the batch. So the input is cut into stretches of this many
# characters, which no batch crosses, and a resumed run meets the batches that an unbroken one does.
STRETCH_SIZE = 250_000
_RECORD_SIZE = 20  # so that a run of empty records also ends a stretch


@dataclass(frozen=True)
class Resumable:
    describe: Callable[[], Fingerprint]  # called only once the input has proved good
    resume: bool = False


def extract_file(
    extract: Extract,
    source: str | Path,
    output: str | Path | None,
    *,
    reading: TextOptions | None = None,
    output_format: str | None = None,
    other_inputs: Iterable[str | Path] = (),
    resumable: Resumable | None = None,
) -> None:
    """Write a record for each one read. `extract` is first called once the paths prove good."""
    output_format = output_format or format_for(output, RECORD_FORMATS)
    check_output(output, [source, *other_inputs])
    total = None if is_stream(source) else _checked_count(source, reading)
    if resumable and total is not None and output is not None and not is_stream(output):
        workspace = Workspace(output)
        with workspace.opened(resumable.describe(), resumable.resume):
            journal = Journal(workspace)
            with _results(extract, source, reading, total, journal.done) as stretches:
                journal.finish(stretches, output, output_format)
        return
    if resumable and resumable.resume:
        raise InputError("--resume needs a file to read and a file to write; name both, with -o")
    with whole_file(output) as stream, _results(extract, source, reading, total) as stretches:
        write_records(chain.from_iterable(stretches), stream, output_format)


def add_extraction_arguments(parser: argparse.ArgumentParser) -> None:
    TextOptions.add_arguments(parser)
    ExtractionOptions.add_arguments(parser)
    parser.add_argument(
        "--format",
        choices=RECORD_FORMATS,
        dest="output_format",
        help="the output's format (default: csv for a .csv file, else jsonl)",
    )


def run_extraction(
    extract: Callable[[Iterable[Record], ExtractionOptions], Iterator[Record]],
    source: str | Path,
    output: str | Path | None,
    args: argparse.Namespace,
    other_inputs: Iterable[str | Path] = (),
) -> None:
    """`extract_file` with the options of `add_extraction_arguments`."""
    options = ExtractionOptions.from_arguments(args)
    extract_file(
        lambda records: extract(records, options),
        source,
        output,
        reading=TextOptions.from_arguments(args),
        output_format=args.output_format,
        other_inputs=[*other_inputs, *category_files(args)],
    )


def category_files(args: argparse.Namespace) -> list[str | Path]:
    given = args.categories
    return [] if given is None else [SHIPPED.get(given.lower(), given)]


def _checked_count(source: str | Path, reading: TextOptions | None) -> int:
    """Reading costs little beside the model, so a bad last line is found before the work."""
    with without_notes():
        return sum(1 for _ in read_texts(source, reading))


@contextmanager
def _results(
    extract: Extract,
    source: str | Path,
    reading: TextOptions | None,
    total: int | None,
    done: int = 0,
) -> Iterator[Iterator[Iterator[Record]]]:
    """The results after the first `done`, a stretch at a time."""
    bad = 0

    def read() -> Iterator[Record]:
        nonlocal bad
        for record, _ in read_texts(source, reading):
            bad += isinstance(record, ErrorRecord)
            yield record

    records = islice(read(), done, None)
    stretches = (extract(_stretch(first, records)) for first in records)
    begun = list(islice(stretches, 1))  # this loads the model, which the bar should not time
    with progress_bar(total, "records", done) as bar:
        yield (counted(stretch, bar) for stretch in chain(begun, stretches))
    note_bad_records(bad, bar.n)


def _stretch(first: Record, others: Iterator[Record]) -> Iterator[Record]:
    size = 0
    for record in chain([first], others):
        yield record
        size += _RECORD_SIZE + (0 if isinstance(record, ErrorRecord) else len(text_of(record)))
        if size >= STRETCH_SIZE:
            return
