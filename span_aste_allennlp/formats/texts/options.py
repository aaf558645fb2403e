"""How a file of texts is to be read. Every command that reads texts takes these options."""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

INPUT_FORMATS = ("table", "json", "hashes", "lines")


@dataclass(frozen=True)
class TextOptions:
    """With `keep_going` a bad record becomes an `ErrorRecord`."""

    text_columns: Sequence[str] | None = None
    keep_going: bool = False
    input_format: str | None = None

    @staticmethod
    def add_arguments(parser: argparse.ArgumentParser) -> None:
        parser.add_argument(
            "--text-column",
            action="append",
            dest="text_columns",
            metavar="NAME",
            help="the column or key with the text",
        )
        parser.add_argument(
            "--keep-going",
            action="store_true",
            help="write an error record in the place of a bad one, and go on",
        )
        parser.add_argument(
            "--input-format",
            choices=INPUT_FORMATS,
            help="the input's format (default: found from it)",
        )

    @classmethod
    def from_arguments(cls, args: argparse.Namespace) -> Self:
        return cls(**{field.name: getattr(args, field.name) for field in fields(cls)})
