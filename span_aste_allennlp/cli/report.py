"""`span-aste report`."""

import argparse

from span_aste_allennlp.cli.shared import Subparsers, add_command, add_sentiments_argument
from span_aste_allennlp.formats import read_labelled, whole_file
from span_aste_allennlp.summary.comparison import paired_triplets


def register(subparsers: Subparsers) -> None:
    parser = add_command(subparsers, "report", "show what is praised and criticised, as HTML", run)
    parser.add_argument("predicted", metavar="PREDICTED", help="records; - for standard input")
    parser.add_argument(
        "-o", "--output", metavar="OUT.html", required=True, help="- for standard output"
    )
    parser.add_argument("--group-by", metavar="COLUMN", help="compare by this column's values")
    parser.add_argument("--gold", metavar="FILE", help="show the errors against these labels")
    add_sentiments_argument(parser)


def run(args: argparse.Namespace) -> None:
    from span_aste_allennlp.report.contents import mistake_contents, opinion_contents
    from span_aste_allennlp.report.page import page_of

    with whole_file(args.output, filter(None, [args.predicted, args.gold])) as stream:
        if args.gold:
            pairs = paired_triplets(args.gold, args.predicted, args.sentiments)
            contents = mistake_contents(pairs, args.sentiments, args.group_by)
        else:
            entries = read_labelled(args.predicted, args.sentiments, skip_errors=True)
            records = (record for record, _ in entries)
            contents = opinion_contents(records, args.sentiments, args.group_by)
        stream.write(page_of(contents))
