"""Extraction from one file to another, shared by `span-aste extract` and `allennlp predict`."""

import argparse
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NoReturn

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.formats import Located, read_texts, whole_file
from span_aste_allennlp.formats.files.source import STANDARD_STREAM, notes
from span_aste_allennlp.formats.results.writers import RECORD_FORMATS, format_for, write_records
from span_aste_allennlp.formats.texts.options import TextOptions
from span_aste_allennlp.pipeline.options import ExtractionOptions
from span_aste_allennlp.records import ErrorRecord, Record

Extract = Callable[[Iterable[Record]], Iterator[Record]]


def extract_file(
    extract: Extract,
    source: str | Path,
    output: str | Path | None,
    *,
    reading: TextOptions | None = None,
    output_format: str | None = None,
    other_inputs: Iterable[str | Path] = (),
) -> None:
    """Write a record for each one read. `extract` is called once the paths have proved good."""
    read = partial(read_texts, source, reading)
    output_format = output_format or format_for(output, RECORD_FORMATS)
    with whole_file(output, [source, *other_inputs]) as stream:
        # Reading costs little beside the model, so a bad last line is found before the work.
        can_reread = str(source) != STANDARD_STREAM and Path(source).is_file()
        total = _count_quietly(read()) if can_reread else None
        records = (record for record, _ in read())
        first = next(records)
        with _progress(extract(chain([first], records)), total) as results:
            write_records(results, stream, output_format)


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
    extract_file(
        lambda records: extract(records, ExtractionOptions.from_arguments(args)),
        source,
        output,
        reading=TextOptions.from_arguments(args),
        output_format=args.output_format,
        other_inputs=other_inputs,
    )


@contextmanager
def plain_failures() -> Iterator[None]:
    """End a command with one line for a bad input or a system error, and none for a signal."""
    try:
        with _unwinding_on_sigterm():
            yield
            sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes standard output again on its way out, and would complain then.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        _exit_for(signal.SIGPIPE)
    except KeyboardInterrupt:
        _exit_for(signal.SIGINT)
    except InputError as error:
        _fail(str(error), 2)
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error), 1)


def _count_quietly(entries: Iterable[Located]) -> int:
    """Count on a first reading, whose notes the second would repeat."""
    was_disabled, notes.disabled = notes.disabled, True
    try:
        return sum(1 for _ in entries)
    finally:
        notes.disabled = was_disabled


@contextmanager
def _progress(records: Iterable[Record], total: int | None) -> Iterator[Iterator[Record]]:
    from tqdm import tqdm

    failures = 0

    def counted() -> Iterator[Record]:
        nonlocal failures
        for record in records:
            failures += isinstance(record, ErrorRecord)
            bar.update()
            yield record

    seconds_apart = 0.2 if sys.stderr.isatty() else 5
    with tqdm(total=total, unit=" records", delay=1, mininterval=seconds_apart, miniters=1) as bar:
        yield counted()
    if failures:
        notes.warning('%d of %d records were bad; each has an "error" instead', failures, bar.n)


@contextmanager
def _unwinding_on_sigterm() -> Iterator[None]:
    """By default the signal ends Python at once, which would leave partial files behind."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = signal.signal(signal.SIGTERM, lambda number, _: _exit_for(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)


def _exit_for(signal_number: int) -> NoReturn:
    raise SystemExit(128 + signal_number) from None


def _fail(message: str, status: int) -> NoReturn:
    print("error:", " ".join(message.splitlines()), file=sys.stderr)
    raise SystemExit(status) from None
