"""Write the file for the student's last pass, which mends two habits learned from the gold."""

import argparse
import re
from pathlib import Path

from recipe.data import labelled, sample, unscored
from recipe.fragments import fragments, phrases
from span_aste_allennlp.formats import read_texts, whole_file, write_jsonl
from span_aste_allennlp.records import Record

_HARD_TEXTS = Path(__file__).parent.parent / "fixtures/hard_texts.jsonl"
_PLAIN_USE = re.compile(r"(?:use[sd]?|using|runs?|running|ran|install(?:s|ed|ing)?)", re.I)


def without_plain_use(record: Record) -> Record:
    """14lap calls "I use Word" a neutral opinion. To a reader it is none."""
    kept = [
        triplet
        for triplet in record["triplets"]
        if triplet["sentiment"] != "neutral" or not _PLAIN_USE.fullmatch(triplet["opinion"]["text"])
    ]
    return record | {"triplets": kept}


def records(data: Path, folder: Path) -> list[Record]:
    benchmarks = labelled(data, *(f"aste-v2/{n}/train*" for n in ("14res", "14lap", "15res")))
    other_gold, soft = (labelled(folder, f"student{end}.jsonl") for end in ("", ".teacher"))
    mended = [new for old in benchmarks + soft if (new := without_plain_use(old)) != old]
    reminders = benchmarks + sample(other_gold, 3000) + sample(soft, 3500)

    pairs = phrases(unscored(data, benchmarks + other_gold))
    # The hard texts check the finished model, so none of their pairs may be taught.
    hard = [record["text"].lower() for record, _ in read_texts(_HARD_TEXTS)]
    unseen = {
        sentiment: [(a, b) for a, b in found if not any(a in text and b in text for text in hard)]
        for sentiment, found in pairs.items()
    }
    return [*map(without_plain_use, reminders), *mended, *fragments(unseen, 1500)]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m recipe.last_pass", description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    args = parser.parse_args()
    with whole_file(args.folder / "last_pass.jsonl") as stream:
        write_jsonl(records(args.data, args.folder), stream)


if __name__ == "__main__":
    main()
