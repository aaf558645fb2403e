"""What the ready model hears in real reviews, and how well it sorts it into categories."""

import argparse
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import mean

from benchmarks.ready import labelled, metrics
from benchmarks.tables import table
from recipe import schemes
from recipe.data import is_kept_from_training
from recipe.pointed import pointed_records
from recipe.written import written_records
from span_aste_allennlp import Extractor
from span_aste_allennlp.formats import read_texts
from span_aste_allennlp.records import Record, Triplet, labels_of
from span_aste_allennlp.triplets.categories import OTHER
from span_aste_allennlp.triplets.matching import loose_pairs

_MEANING = Path(__file__).parents[1] / "fixtures/meaning.jsonl"
_LOOSE = {
    "Loose F1": "loose_f1",
    "Precision": "loose_precision",
    "Complaints found": "loose_negative_recall",
    "Praise found": "loose_positive_recall",
}
# The shoe set's categories, by a part of their names, under names that an analyst would choose.
_SHOE_CATEGORIES = {
    "sizing": "fit: size, narrow, wide, tight, true to size",
    "comfort": "comfort: comfortable, soft, cushion, blisters, hurt",
    "support": "support: arch, ankle, stable, grip, slip",
    "durability": "durability: last, fell apart, worn out, sturdy, ripped",
    "appearance": "appearance: look, color, style, cute, material",
    "cost": "value: price, worth, money, buy again, returned",
    "use": "use: walking, work, running, weather, every day",
    "general": "overall: love, great, recommend, disappointed, happy",
}


def as_text(records: Iterable[Record]) -> list[Record]:
    """Without its own `tokens`, a review is split into sentences as a user's would be."""
    return [{key: record[key] for key in record if key != "tokens"} for record in records]


def unseen(extractor: Extractor, data: Path, split: str) -> dict[str, float]:
    by_domain = {
        path.parent.name: metrics(extractor, as_text(labelled(path)))
        for path in sorted(data.glob(f"unseen/*/{split}.txt"))
    }
    return {f"Loose F1, {name}": found["loose_f1"] for name, found in by_domain.items()} | {
        f"{title}, mean": mean(found[key] for found in by_domain.values())
        for title, key in _LOOSE.items()
    }


def misread(extractor: Extractor) -> list[Record]:
    """The plain texts that lack a sentiment that they have, or get one that they lack."""
    return [
        record
        for record in extractor.extract(record for record, _ in read_texts(_MEANING))
        if not set(record["has"]) <= _sentiments(record) or _sentiments(record) & {*record["lacks"]}
    ]


def complaints_by_stars(extractor: Extractor, data: Path) -> dict[str, float]:
    reviews = [review for review, _ in read_texts(data / "reviews/zomato_restaurants.csv")]
    kept = [r for r in reviews if is_kept_from_training(r) and r["text"].strip()]
    shares = {}
    for stars in ("1", "5"):
        found = extractor.extract(review for review in kept if review["rating"] == stars)
        title = f"{stars}-star Zomato reviews that get a complaint"
        shares[title] = 100 * mean("negative" in _sentiments(record) for record in found)
    return shares


def categories(extractor: Extractor, data: Path, split: str) -> dict[str, float]:
    seen = []
    for train in (*data.glob("memd/*/Train.json"), *data.glob("oats/*/train.txt")):
        listed = schemes.list_for(schemes.renamed(labelled(train), 0))
        gold = labelled(train.with_stem(split.title() if train.stem.istitle() else split))
        seen += [record | {"category_list": listed} for record in schemes.renamed(gold, 0)]
    shoes = as_text(labelled(data / f"unseen/shoes/{split}.txt"))
    for record in shoes:
        record["category_list"] = list(_SHOE_CATEGORIES.values())
        for item in record["triplets"]:
            lines = (line for part, line in _SHOE_CATEGORIES.items() if part in item["category"])
            item["category"] = next(lines, OTHER).partition(":")[0]
    sets = {
        "lists seen in training (MEMD, OATS)": seen,
        "shipped and other seen lists, model-labelled dev reviews": pointed_records(data, "dev"),
        "a new list (shoes)": shoes,
        "new lists and domains, model-written dev text": written_records("dev"),
    }
    return {f"Right category, {name}": _right_share(extractor, sets[name]) for name in sets}


def reliability(extractor: Extractor, data: Path, split: str) -> dict[str, float]:
    """How often a triplet is right, by the loose match, when its confidence is near a level."""
    sets = {
        "unseen domains": as_text(labelled(*data.glob(f"unseen/*/{split}.txt"))),
        "model-labelled dev reviews": pointed_records(data, "dev"),
    }
    shares = {}
    for name, gold in sets.items():
        outcomes = []
        for record, result in zip(gold, extractor.extract(gold, threshold=0.4), strict=True):
            found = labels_of(result).triplets
            right = set(loose_pairs(labels_of(record).triplets, found).values())
            outcomes += [(confidence, triplet in right) for triplet, confidence in found.items()]
        for level in (0.5, 0.7, 0.9):
            near = [is_right for confidence, is_right in outcomes if abs(confidence - level) < 0.1]
            shares[f"Right at {level}, {name}"] = 100 * mean(near)
    return shares


def _sentiments(record: Record) -> set[str]:
    return {triplet["sentiment"] for triplet in record["triplets"]}


def _right_share(extractor: Extractor, gold: list[Record]) -> float:
    by_list = defaultdict(list)
    for record in gold:
        by_list[tuple(record["category_list"])].append(record)
    outcomes = []
    for listed, records in by_list.items():
        names = {line.partition(":")[0] for line in listed}
        for wanted, found in _matched(records, extractor.extract(records, categories=listed)):
            outcomes.append(
                found.category == (wanted.category if wanted.category in names else OTHER)
            )
    return 100 * mean(outcomes)


def _matched(gold: list[Record], results: Iterable[Record]) -> Iterator[tuple[Triplet, Triplet]]:
    for record, result in zip(gold, results, strict=True):
        yield from loose_pairs(labels_of(record).triplets, labels_of(result).triplets).items()


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.hearing", description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", help="default: the ready model")
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    args = parser.parse_args()
    extractor = Extractor.load(args.model)
    found = unseen(extractor, args.data, args.split) | categories(extractor, args.data, args.split)
    found |= reliability(extractor, args.data, args.split)
    if args.split == "test":
        found |= complaints_by_stars(extractor, args.data)
        found["Plain texts that are misread, of 32"] = len(misread(extractor))
    print(table(["Measure", "Result"], [[name, f"{value:.1f}"] for name, value in found.items()]))


if __name__ == "__main__":
    main()
