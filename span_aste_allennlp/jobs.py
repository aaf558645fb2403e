"""Extraction from one file to another, shared by `span-aste extract` and `allennlp predict`."""

import argparse
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NoReturn, Protocol

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.formats import Located, read_texts, whole_file
from span_aste_allennlp.formats.source import STANDARD_STREAM, notes
from span_aste_allennlp.formats.texts import INPUT_FORMATS
from span_aste_allennlp.formats.writers import RECORD_FORMATS, format_for, write_records
from span_aste_allennlp.records import ErrorRecord, Record

Extract = Callable[[Iterable[Record]], Iterator[Record]]


class SupportsExtract(Protocol):
    def extract(
        self,
        items: Iterable[Record],
        /,
        *,
        threshold: float | None = None,
        targets: Sequence[str] | None = None,
    ) -> Iterator[Record]: ...


def extract_file(
    extract: Extract,
    source: str | Path,
    output: str | Path | None,
    *,
    text_column: str | None = None,
    keep_going: bool = False,
    output_format: str | None = None,
    input_format: str | None = None,
    other_inputs: Iterable[str | Path] = (),
) -> None:
    """Write a record for each one read. `extract` is called once the paths have proved good."""
    read = partial(
        read_texts, source, text_column, keep_going=keep_going, input_format=input_format
    )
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
    parser.add_argument("--text-column", metavar="NAME", help="the column or key with the text")
    parser.add_argument(
        "--threshold", type=_probability, metavar="P", help="the least confidence to keep, 0 to 1"
    )
    parser.add_argument(
        "--target",
        action="append",
        dest="targets",
        metavar="PHRASE",
        help="find opinions about this target only; may be repeated",
    )
    parser.add_argument(
        "--keep-going",
        action="store_true",
        help="write an error record in the place of a bad one, and go on",
    )
    parser.add_argument(
        "--format",
        choices=RECORD_FORMATS,
        dest="output_format",
        help="the output's format (default: csv for a .csv file, else jsonl)",
    )
    parser.add_argument(
        "--input-format", choices=INPUT_FORMATS, help="the input's format (default: found from it)"
    )


def run_extraction(
    extractor: SupportsExtract,
    source: str | Path,
    output: str | Path | None,
    args: argparse.Namespace,
    other_inputs: Iterable[str | Path] = (),
) -> None:
    """`extract_file` with the options of `add_extraction_arguments`."""
    extract_file(
        partial(extractor.extract, threshold=args.threshold, targets=args.targets),
        source,
        output,
        text_column=args.text_column,
        keep_going=args.keep_going,
        output_format=args.output_format,
        input_format=args.input_format,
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


def _probability(value: str) -> float:
    try:
        if 0 <= float(value) <= 1:
            return float(value)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"give a number from 0 to 1, such as 0.7, not {value!r}")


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
