"""Model-labelled sentences of public reviews. `pointed/` holds offsets and labels, and no text."""

from pathlib import Path

from recipe.data import amazon, labelled, table
from span_aste_allennlp.records import Labels, Record, Span, Triplet, sentiment_named, with_labels

_FOLDER = Path(__file__).parent / "pointed"


def source_texts(data: Path, name: str) -> list[str]:
    if name == "books":
        return [record["text"] for record in labelled(data, "memd/Books/Train.json")]
    if name.startswith("amazon_"):
        return list(amazon(data, name.removeprefix("amazon_")))
    return list(table(data, name))


def is_dev(review: int) -> bool:
    return review % 10 == 1


def pointed_records(data: Path, split: str = "train") -> list[Record]:
    records = []
    for path in sorted(_FOLDER.glob("*.txt")):
        texts, lines = source_texts(data, path.stem), path.read_text("utf-8").splitlines()
        listed = [line[1:].strip() for line in lines if line.startswith("@")]
        for line in lines[len(listed) :]:
            (review, sentence), *points = (part.split(maxsplit=3) for part in line.split(" ## "))
            if is_dev(int(review)) == (split == "dev"):
                text = texts[int(review)][slice(*_span(sentence) or ())]
                triplets = (
                    Triplet(_span(target), _span(opinion), sentiment_named(sentiment), category)
                    for target, opinion, sentiment, category in points
                )
                labels = Labels(dict.fromkeys(triplets, 1.0))
                records.append(with_labels({"text": text, "category_list": listed}, labels))
    return records


def _span(offsets: str) -> Span | None:
    start, _, end = offsets.partition(":")
    return (int(start), int(end)) if end else None
