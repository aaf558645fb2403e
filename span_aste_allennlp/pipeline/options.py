"""What a user may ask of an extraction, through any interface."""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

from span_aste_allennlp.errors import InputError


@dataclass(frozen=True)
class ExtractionOptions:
    """Each field is a keyword of `Extractor.extract`."""

    threshold: float | None = None
    targets: Sequence[str] | None = None

    def __post_init__(self) -> None:
        if self.threshold is not None and not 0 <= self.threshold <= 1:
            raise InputError(f"the threshold is {self.threshold}; it must be from 0 to 1")

    @staticmethod
    def add_arguments(parser: argparse.ArgumentParser) -> None:
        parser.add_argument(
            "--threshold",
            type=_probability,
            metavar="P",
            help="the least confidence to keep, 0 to 1 (default: the model's own)",
        )
        parser.add_argument(
            "--target",
            action="append",
            dest="targets",
            metavar="PHRASE",
            help="find opinions about this target only; may be repeated",
        )

    @classmethod
    def from_arguments(cls, args: argparse.Namespace) -> Self:
        return cls(**{field.name: getattr(args, field.name) for field in fields(cls)})


def _probability(value: str) -> float:
    try:
        if 0 <= float(value) <= 1:
            return float(value)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"give a number from 0 to 1, such as 0.7, not {value!r}")
