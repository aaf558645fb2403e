"""How a file of texts is to be read. Every command that reads texts takes these options."""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.formats.texts.input_formats import INPUT_FORMATS


@dataclass(frozen=True)
class TextOptions:
    """With `keep_going` a bad record becomes an `ErrorRecord`."""

    text_columns: Sequence[str] | None = None
    keep_going: bool = False
    input_format: str | None = None
    encoding: str | None = None
    no_header: bool = False

    def __post_init__(self) -> None:
        if self.input_format not in (None, *INPUT_FORMATS):
            raise InputError(
                f"unknown input format {self.input_format!r}; use {', '.join(INPUT_FORMATS)}"
            )
        try:
            "a".encode(self.encoding or "utf-8")
        except LookupError:
            raise InputError(
                f"unknown encoding {self.encoding!r}; give one such as utf-8, cp1252 or cp1250"
            ) from None

    @staticmethod
    def add_arguments(parser: argparse.ArgumentParser) -> None:
        parser.add_argument(
            "--text-column",
            action="append",
            dest="text_columns",
            metavar="NAME",
            help="the column or key with the text, such as Review or review.body; may be repeated",
        )
        parser.add_argument(
            "--no-header",
            action="store_true",
            help="the table has no header; its columns are called 1, 2 and so on",
        )
        parser.add_argument(
            "--encoding",
            metavar="E",
            help="the input's encoding, such as cp1250 (default: UTF-8, UTF-16 or Windows-1252)",
        )
        parser.add_argument(
            "--keep-going",
            action="store_true",
            help="write an error record in the place of a bad one, and go on",
        )
        parser.add_argument(
            "--input-format",
            choices=list(INPUT_FORMATS),
            help="the input's format (default: found from it)",
        )

    @classmethod
    def from_arguments(cls, args: argparse.Namespace) -> Self:
        return cls(**{field.name: getattr(args, field.name) for field in fields(cls)})
