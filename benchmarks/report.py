"""Time writing and opening the report of a file of predictions. Needs an idle machine."""

import argparse
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from playwright.sync_api import sync_playwright

from benchmarks.speed import cost

_PAINTED = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.report", description=__doc__)
    parser.add_argument("predicted", type=Path)
    parser.add_argument("--group-by", metavar="COLUMN")
    args = parser.parse_args()
    if (chromium := shutil.which("chromium")) is None:
        raise SystemExit("install chromium, and put it on PATH")

    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        path = Path(folder, "report.html")
        options = ["--group-by", args.group_by] if args.group_by else []
        command = [sys.executable, "-m", "span_aste_allennlp.cli", "report", args.predicted]
        seconds, peak = cost(*command, "-o", path, *options)
        print(f"Writing: {seconds:.2f} s, {peak} MB of memory")
        print(f"Size: {path.stat().st_size / 1e6:.2f} MB")
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        steps = {
            "Opening": lambda: page.goto(path.as_uri()),
            "First search": lambda: page.fill("#search", "e"),
        }
        for name, step in steps.items():
            start = perf_counter()
            step()
            page.evaluate(_PAINTED)
            print(f"{name}: {perf_counter() - start:.2f} s")


if __name__ == "__main__":
    main()
