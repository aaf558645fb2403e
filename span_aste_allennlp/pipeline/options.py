"""What a user may ask of an extraction, through any interface."""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.formats.categories import SHIPPED, read_categories
from span_aste_allennlp.triplets.categories import Category


@dataclass(frozen=True)
class ExtractionOptions:
    """Each field is a keyword of `Extractor.extract`."""

    threshold: float | None = None
    targets: Sequence[str] | None = None
    categories: tuple[Category, ...] | None = None
    explicit_only: bool = False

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
        parser.add_argument(
            "--categories",
            metavar="FILE",
            help=f"sort the triplets into a file's categories, or into {', '.join(SHIPPED)}",
        )
        parser.add_argument(
            "--explicit-only",
            action="store_true",
            help="give only triplets whose target and opinion are both in the text",
        )

    @classmethod
    def from_arguments(cls, args: argparse.Namespace) -> Self:
        categories = None if args.categories is None else read_categories(args.categories)
        return cls(args.threshold, args.targets, categories, args.explicit_only)


def _probability(value: str) -> float:
    try:
        if 0 <= float(value) <= 1:
            return float(value)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"give a number from 0 to 1, such as 0.7, not {value!r}")
