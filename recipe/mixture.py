"""Write the files of the broad and the final stage: every set, each under its own convention."""

import argparse
import random
from pathlib import Path

from recipe import conventions, rated, schemes
from recipe.data import distinct, labelled, sample, sentences, table
from recipe.last_pass import without_plain_use
from recipe.pointed import pointed_records
from recipe.written import written_records
from span_aste_allennlp import Extractor
from span_aste_allennlp.compress.teacher import soft_pipeline
from span_aste_allennlp.formats import whole_file, write_jsonl
from span_aste_allennlp.records import Record

_OTHERS_A_SET = 1100


def under(convention: str, records: list[Record]) -> list[Record]:
    return [record | {"convention": convention} for record in records]


def has_complaint(record: Record) -> bool:
    return any(item["sentiment"] == "negative" for item in record["triplets"])


def complaints_first(records: list[Record], others: int) -> list[Record]:
    """Only one gold label in five is a complaint, so all of those are kept, and not all else."""
    rest = [record for record in records if not has_complaint(record)]
    return [*filter(has_complaint, records), *sample(rest, others)]


def product_sentences(data: Path, split: str = "train") -> list[Record]:
    chance = random.Random(0)
    return [
        sentence
        for review in labelled(data, f"dmaste/*/{split}.txt")
        # Both spellings of a contraction are taught, since users' text may come tokenised.
        for sentence in conventions.all_points(review, retype=chance.random() < 0.6)
    ]


def quadruples(data: Path) -> list[Record]:
    return [
        record
        for name, pattern in (("memd", "memd/*/Train.json"), ("oats", "oats/*/train.txt"))
        for path in sorted(data.glob(pattern))
        for record in complaints_first(
            under(name, schemes.with_lists(labelled(path.parent, path.name))),
            _OTHERS_A_SET * (2 if name == "oats" else 1),
        )
    ]


def explicit(data: Path, first_stage: Path, raw: list[Record]) -> list[Record]:
    """The benchmarks, and the first stage's soft labels, which hold what its teacher taught it."""
    benchmarks = labelled(data, *(f"aste-v2/{n}/train*" for n in ("14res", "14lap", "15res")))
    more = distinct(labelled(data, "asote-v2/*/train.txt"), benchmarks)
    texts = [*raw, *sample(sentences(table(data, "amazon_laptops_small")), 800)]
    soft = soft_pipeline(Extractor.load(first_stage).pipeline).extract(texts)
    return under("explicit", [*map(without_plain_use, benchmarks + more), *soft])


def mixture(data: Path, first_stage: Path) -> dict[str, list[Record]]:
    low, high = rated.rated_sentences(data, "1", "2"), rated.rated_sentences(data, "5")
    products, quads = product_sentences(data), quadruples(data)
    products_dev = sample(product_sentences(data, "dev"), 1200)
    pointed = pointed_records(data)
    return {
        "written": written_records(),
        "pointed": pointed,
        "products": complaints_first(products, 12_000),
        "fewer_products": complaints_first(products, 8_000),
        "quadruples": quads,
        "fewer_quadruples": sample(quads, 6_000),
        "explicit": explicit(data, first_stage, low[-1500:] + high[-1500:]),
        "stars": rated.weakly_labelled(sample(low, 11_000), "negative")
        + rated.weakly_labelled(sample(high, 9_000), "positive"),
        "dev": written_records("dev") + products_dev + pointed_records(data, "dev"),
        "sample": sample(pointed, 1000),
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m recipe.mixture", description=__doc__)
    for name in ("data", "first_stage", "output"):
        parser.add_argument(name, type=Path)
    args = parser.parse_args()
    args.output.mkdir(parents=True, exist_ok=True)
    for name, records in mixture(args.data, args.first_stage).items():
        with whole_file(args.output / f"{name}.jsonl") as stream:
            write_jsonl(records, stream)
        print(f"{name}: {len(records):,} records")


if __name__ == "__main__":
    main()
