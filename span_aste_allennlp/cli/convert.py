"""`span-aste convert`."""

import argparse
from pathlib import Path

from span_aste_allennlp.cli.shared import Subparsers, add_command, add_sentiments_argument
from span_aste_allennlp.formats import Located, read_labelled, whole_file
from span_aste_allennlp.formats.files.source import notes
from span_aste_allennlp.formats.labelled import doccano, label_studio
from span_aste_allennlp.formats.results.writers import LABELLED_FORMATS, format_for, write_labelled
from span_aste_allennlp.triplets.listed import listed_items, listed_triplets


def register(subparsers: Subparsers) -> None:
    parser = add_command(subparsers, "convert", "write labelled data in another format", run)
    parser.add_argument("input", metavar="IN", help="- for standard input")
    parser.add_argument("output", metavar="OUT", help="- for standard output")
    parser.add_argument(
        "--format",
        choices=LABELLED_FORMATS,
        help="default: csv for a .csv file, hashes (####) for a .txt file, else jsonl",
    )
    parser.add_argument(
        "--triplets-only",
        action="store_true",
        help="leave out targets and opinions that are in no triplet",
    )
    parser.add_argument(
        "--doccano-offsets",
        choices=doccano.OFFSET_UNITS,
        help="what a doccano export's offsets count (default: the unit that fits the words)",
    )
    parser.add_argument(
        "--all-reviewed",
        action="store_true",
        help="take as gold doccano's empty or unchanged documents, and Label Studio's unopened "
        "copies of predictions",
    )
    parser.add_argument(
        "--keep-going", action="store_true", help="leave out each bad record, with a note"
    )
    add_sentiments_argument(parser)


def run(args: argparse.Namespace) -> None:
    output_format = args.format or format_for(args.output, LABELLED_FORMATS)
    is_for_review = output_format == "label-studio"
    entries = read_labelled(
        args.input,
        args.sentiments,
        skip_errors=is_for_review,
        doccano_offsets=args.doccano_offsets,
        all_reviewed=args.all_reviewed,
        keep_going=args.keep_going,
    )
    if args.triplets_only:
        entries = map(_triplets_only, entries)
    sentiments, categories = dict.fromkeys(args.sentiments), set[str]()

    def with_names_noted(entry: Located) -> Located:
        for triplet in listed_triplets(entry.record):
            sentiments.setdefault(triplet.sentiment)
            if triplet.category:
                categories.add(triplet.category)
        return entry

    with whole_file(args.output, [args.input]) as stream:
        if is_for_review:
            write_labelled(map(with_names_noted, entries), stream, output_format)
            _write_config(args, label_studio.config(sentiments, sorted(categories)))
        else:
            write_labelled(entries, stream, output_format)


def _write_config(args: argparse.Namespace, config: str) -> None:
    """Label Studio's labelling config goes beside its tasks."""
    if Path(args.output).suffix.lower() != ".json":
        notes.warning("no labelling config is written unless the output is a .json file")
        return
    path = Path(args.output).with_suffix(".config.xml")
    with whole_file(path, [args.input]) as stream:
        stream.write(config)
    notes.info("Import %s into a project whose labelling interface is %s", args.output, path)


def _triplets_only(entry: Located) -> Located:
    record = {k: value for k, value in entry.record.items() if k not in ("targets", "opinions")}
    record["triplets"] = listed_items(record)
    return Located(record, entry.where)
