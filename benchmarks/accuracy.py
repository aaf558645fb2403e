"""Run the studies that are not yet finished, then rewrite the tables and plots from all results."""

import argparse
from fnmatch import fnmatch
from pathlib import Path

from benchmarks.accuracy_report import write_report
from benchmarks.runs import HERE, add_folder_arguments, load_studies, perform


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.accuracy", description=__doc__)
    parser.add_argument("only", nargs="*", help="studies, or patterns of runs: bert 'bert/*14lap*'")
    add_folder_arguments(parser)
    parser.add_argument("--studies", type=Path, default=HERE / "studies.jsonnet")
    args = parser.parse_args()

    studies = load_studies(args.studies)
    for pattern in (args.only or list(studies)) if args.data else ():
        chosen = [
            run
            for runs in studies.values()
            for run in runs
            if run.study == pattern or fnmatch(run.name, pattern)
        ]
        if not chosen:
            parser.error(f"no run matches {pattern!r}; the studies are {', '.join(studies)}")
        for run in chosen:
            if run.result(args.results) is None:
                print(f"== {run.name}", flush=True)
                perform(run, args.data, args.runs, args.results)
    write_report(studies, args.results, args.docs)


if __name__ == "__main__":
    main()
