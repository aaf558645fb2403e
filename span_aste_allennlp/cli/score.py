"""`span-aste score`."""

import argparse
from collections import Counter
from itertools import zip_longest

from span_aste_allennlp.cli.shared import (
    Subparsers,
    add_command,
    add_sentiments_argument,
    print_json,
)
from span_aste_allennlp.errors import InputError
from span_aste_allennlp.formats import Located, read_labelled
from span_aste_allennlp.records import labels_of
from span_aste_allennlp.scoring import Counts, count_triplets, triplet_metrics

_REMEDY = "predict on the gold file itself, so that both have the same texts in the same order"


def register(subparsers: Subparsers) -> None:
    parser = add_command(subparsers, "score", "score predictions against gold labels", run)
    parser.add_argument("gold", metavar="GOLD")
    parser.add_argument("predicted", metavar="PREDICTED")
    add_sentiments_argument(parser)


def run(args: argparse.Namespace) -> None:
    counts: Counts = Counter()
    files = (read_labelled(path, args.sentiments) for path in (args.gold, args.predicted))
    for gold, predicted in zip_longest(*files):
        if gold is None or predicted is None:
            extra, shorter = (gold, args.predicted) if gold else (predicted, args.gold)
            raise InputError(f"{extra.where}: {shorter} ends before this record; {_REMEDY}")
        text = _common_text(gold, predicted)
        labels = [labels_of(entry.record, args.sentiments) for entry in (gold, predicted)]
        counts.update(count_triplets(labels[0], labels[1], text))
    print_json(triplet_metrics(counts))


def _common_text(gold: Located, predicted: Located) -> str:
    text: str = gold.record["text"]
    if predicted.record["text"] != text:
        raise InputError(
            f"{predicted.where}: the text {predicted.record['text']!r:.80} differs from "
            f"{text!r:.80} at {gold.where}; {_REMEDY}"
        )
    return text
