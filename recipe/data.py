"""Write the first stage's training files. Training itself leaves out dev and test sentences."""

import argparse
import random
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from recipe import conventions
from recipe.variations import variations
from span_aste_allennlp.formats import read_labelled, read_texts, whole_file, write_jsonl
from span_aste_allennlp.records import Record, with_labels
from span_aste_allennlp.text.leaks import LeakFilter, sentence_key

# Fashion is held out. Electronics is left to the teacher, so that it is labelled as laptops are.
TAUGHT_DOMAINS = ("home", "beauty")
_COMPUTERS = re.compile(
    r"laptop|notebook|macbook|netbook|chromebook|computer|tablet|keyboard", re.I
)
_SCORED = ("aste-v2/*/dev*", "aste-v2/*/test*", "asote-v2/*/test.txt")
_WORD = re.compile(r"\w+")
_OPINIONATED_SHARE = 0.8


def labelled(folder: Path, *patterns: str) -> list[Record]:
    paths = [path for pattern in patterns for path in sorted(folder.glob(pattern))]
    if not paths:
        raise SystemExit(f"{folder} has no {patterns[0]}; docs/accuracy.md lists the data")
    return [record for path in paths for record, _ in read_labelled(path)]


def unscored(data: Path, sources: list[Record]) -> list[Record]:
    """Text made from a dev or test sentence would slip past training's leak filter."""
    held_out = LeakFilter(record["text"] for record in labelled(data, *_SCORED))
    return [record for record in sources if not held_out.leaks(record["text"])]


def distinct(records: Iterable[Record], known: Iterable[Record] = ()) -> list[Record]:
    seen = {sentence_key(record["text"]) for record in known}
    by_key = {sentence_key(record["text"]): record for record in records}
    return [record for key, record in by_key.items() if key not in seen]


def sample(records: list[Record], count: int) -> list[Record]:
    return random.Random(0).sample(records, min(count, len(records)))


def sentences(reviews: Iterable[str]) -> list[Record]:
    texts = (text[slice(*span)] for text in reviews for span in conventions.sentence_spans(text))
    return distinct({"text": text} for text in texts if 2 <= len(text.split()) <= 50)


def amazon(data: Path, domain: str) -> Iterator[str]:
    for line in (data / f"reviews/amazon_{domain}.txt").read_text("utf-8").splitlines():
        yield conventions.retyped(line.partition("####")[2])


def table(data: Path, name: str) -> Iterator[str]:
    return (record["text"] for record, _ in read_texts(data / f"reviews/{name}.csv"))


def is_kept_from_training(review: Record) -> bool:
    """Every fifth Zomato review is left for measuring."""
    return int(review["id"]) % 5 == 0


def mostly_opinionated(candidates: list[Record], gold: list[Record], count: int) -> list[Record]:
    """Most sentences of a review teach little, so prefer those with a known target and opinion."""
    targets, opinions = (
        {triplet[role]["text"].lower() for record in gold for triplet in record["triplets"]}
        for role in ("target", "opinion")
    )
    likely = [
        record
        for record in candidates
        if (words := set(_WORD.findall(record["text"].lower()))) & targets and words & opinions
    ]
    chosen = sample(likely, round(_OPINIONATED_SHARE * count))
    return chosen + sample(distinct(candidates, chosen), count - len(chosen))


def training_files(data: Path) -> dict[str, list[Record]]:
    laptops = labelled(data, "aste-v2/14lap/train*")
    restaurants = labelled(data, "aste-v2/*res/train*")
    benchmarks = laptops + restaurants
    more = distinct(labelled(data, "asote-v2/*/train.txt"), benchmarks)
    reviews = labelled(data, *(f"dmaste/{domain}/train.txt" for domain in TAUGHT_DOMAINS))
    products = [part for review in reviews for part in conventions.labelled_sentences(review)]
    # A record that brings its own tokens is read at once, however many sentences it has.
    whole_reviews = [
        with_labels(review, labels)
        for review in reviews
        if not conventions.has_clause(labels := conventions.explicit_labels(review), review["text"])
    ]
    reviews_file = read_texts(data / "reviews/zomato_restaurants.csv")
    zomato = [row["text"] for row, _ in reviews_file if not is_kept_from_training(row)]
    electronics = list(amazon(data, "electronics"))
    sources: list[tuple[Iterable[str], list[Record], int]] = [
        (zomato, restaurants, 7_000),
        (table(data, "amazon_laptops_small"), laptops, 1_000),
        (filter(_COMPUTERS.search, electronics), laptops, 2_000),
        (electronics, laptops, 4_000),
        (amazon(data, "grocery"), restaurants, 1_500),
        (amazon(data, "home"), products, 1_500),
    ]
    unlabelled = [
        record
        for texts, gold, count in sources
        for record in mostly_opinionated(sentences(texts), gold, count)
    ]
    for gold, count in ((laptops, 4_000), (restaurants, 5_000)):
        unlabelled += variations(unscored(data, gold), count)
    taught = " ".join(sentence_key(record["text"]) for record in benchmarks)
    opinionated = [record for record in products if record["triplets"]]
    plain = [record for record in products if not record["triplets"]]
    return {
        "teacher": sample(more, 1100) + sample(opinionated, 1000) + sample(plain, 300),
        "student": more + opinionated + sample(plain, 1500) + sample(whole_reviews, 200),
        "unlabelled": distinct(unlabelled, benchmarks),
        "teacher_sample": sample(unlabelled, 300),
        "sample": sample(unlabelled, 970) + sample(whole_reviews, 30),
        "no_opinion_dev": [
            record
            for record in labelled(data, "asote-v2/*/dev.txt")
            if not record["triplets"] and sentence_key(record["text"]) not in taught
        ],
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m recipe.data", description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("output", type=Path)
    args = parser.parse_args()
    args.output.mkdir(parents=True, exist_ok=True)
    for name, records in training_files(args.data).items():
        with whole_file(args.output / f"{name}.jsonl") as stream:
            write_jsonl(records, stream)
        print(f"{name}: {len(records):,} records")


if __name__ == "__main__":
    main()
