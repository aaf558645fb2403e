"""Score and time the ready model. The timings need an idle machine."""

import argparse
import random
import subprocess
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

from benchmarks.accuracy_report import SETS
from benchmarks.speed import EXTRACT, baseline, cost, file_rate
from benchmarks.tables import table
from span_aste_allennlp import Extractor
from span_aste_allennlp.formats import read_labelled, read_texts, whole_file, write_jsonl
from span_aste_allennlp.pipeline.options import ExtractionOptions
from span_aste_allennlp.pipeline.task import score
from span_aste_allennlp.records import Record


def labelled(*paths: Path) -> list[Record]:
    return [record for path in paths for record, _ in read_labelled(path)]


def metrics(extractor: Extractor, gold: list[Record], **options: Any) -> dict[str, float]:
    """Out of 100, as `extract` with these options and then `score` give them."""
    pipeline = extractor.pipeline.asked(ExtractionOptions(**options))
    return {name: 100 * value for name, value in score(pipeline.task, pipeline.label(gold)).items()}


def benchmark_f1(extractor: Extractor, data: Path, name: str) -> float:
    gold = labelled(data / f"aste-v2/{name}/test_triplets.txt")
    return metrics(extractor, gold, explicit_only=True)["aste_f1"]


def invented_share(extractor: Extractor, gold: list[Record]) -> float:
    """The percentage of the texts with no triplet that are given one."""
    plain = (record["text"] for record in gold if not record["triplets"])
    found = extractor.extract(plain, explicit_only=True)
    return 100 * mean(bool(record["triplets"]) for record in found)


def scores(extractor: Extractor, data: Path) -> dict[str, float]:
    by_set = {f"F1, {name}": benchmark_f1(extractor, data, name) for name in SETS}
    asote = labelled(*data.glob("asote-v2/*/test.txt"))
    return by_set | {
        "Mean F1": mean(by_set.values()),
        "Sentences with no triplet that get one, %": invented_share(extractor, asote),
    }


def changed_by_shuffling(extractor: Extractor, records: list[Record]) -> int:
    order = random.Random(0).sample(range(len(records)), len(records))
    plain = list(extractor.extract(records))
    shuffled = zip(order, extractor.extract(records[index] for index in order), strict=True)
    return sum(plain[index]["triplets"] != record["triplets"] for index, record in shuffled)


def seconds_to_first_result(path: Path) -> float:
    start = perf_counter()
    with subprocess.Popen([*EXTRACT, path], stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        process.stdout.readline()
        seconds = perf_counter() - start
        process.terminate()
    return seconds


def timings(data: Path, scratch: Path) -> dict[str, str]:
    test_file, zomato = (
        data / "aste-v2/14lap/test_triplets.txt",
        data / "reviews/zomato_restaurants.csv",
    )
    texts = [record["text"] for record in labelled(test_file)]
    reviews = [record for record, _ in read_texts(zomato)]
    baseline_rate = baseline(test_file)["predict"]
    rate, _ = file_rate([*EXTRACT, "-o", scratch / "out.jsonl"], texts * 60)
    word_rate = rate * mean(len(text.split()) for text in texts)

    whole = cost(*EXTRACT, zomato, "-o", scratch / "out.jsonl")
    review_word_rate = sum(len(review["text"].split()) for review in reviews) / whole.seconds
    with whole_file(scratch / "tenth.jsonl") as stream:
        write_jsonl(reviews[::10], stream)
    tenth = cost(*EXTRACT, scratch / "tenth.jsonl", "-o", scratch / "out.jsonl")
    first = median(seconds_to_first_result(zomato) for _ in range(5))
    return {
        "Benchmark sentences a second": f"{rate:,.0f} ({rate / baseline_rate:.0f}x the baseline)",
        "Zomato reviews, words a second": (
            f"{review_word_rate:,.0f} ({review_word_rate / word_rate:.0%} of that rate in words)"
        ),
        "Zomato reviews, start to first result": f"{first:.2f} s",
        "A tenth of the reviews": f"{tenth.seconds:.1f} s, {tenth.peak_megabytes} MB",
        f"All {len(reviews):,} reviews": f"{whole.seconds:.1f} s, {whole.peak_megabytes} MB",
        "Of 2,000 reviews, changed by shuffling": str(
            changed_by_shuffling(Extractor.load(), reviews[:2000])
        ),
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.ready", description=__doc__)
    parser.add_argument("data", type=Path)
    args = parser.parse_args()
    found = scores(Extractor.load(), args.data)
    print(table(["Measure", "Result"], [[name, f"{value:.1f}"] for name, value in found.items()]))
    with TemporaryDirectory() as scratch:
        print(f"\n{table(['Measure', 'Result'], list(timings(args.data, Path(scratch)).items()))}")


if __name__ == "__main__":
    main()
