"""The model-written and model-labelled sentences of `written/`. Its README gives the format."""

import re
from collections.abc import Iterator
from pathlib import Path

from span_aste_allennlp.formats import read_texts
from span_aste_allennlp.records import Labels, Record, Span, Triplet, sentiment_named, with_labels

_FOLDER = Path(__file__).parent / "written"
_CHECKS = [
    Path(__file__).parents[1] / f"fixtures/{name}.jsonl" for name in ("meaning", "hard_texts")
]
_WORD = re.compile(r"[\w']+")


def written_records(split: str = "train") -> list[Record]:
    """All of them, less any that comes close to a text that checks the finished model."""
    checks = [_words(record["text"]) for path in _CHECKS for record, _ in read_texts(path)]
    return [
        record
        for path in sorted(_FOLDER.glob(f"{split}/*.txt"))
        for record in read_written(path)
        if not any(_resembles(_words(record["text"]), check) for check in checks)
    ]


def read_written(path: Path) -> Iterator[Record]:
    lines = list(filter(None, map(str.strip, path.read_text("utf-8").splitlines())))
    listed = [line[1:].strip() for line in lines if line.startswith("@")]
    for line in lines[len(listed) :]:
        text, *points = (part.strip() for part in line.split("##"))
        labels = Labels()
        for point in points:
            target, opinion, sentiment, category = (part.strip() for part in point.split("|"))
            spans = _nearest(_places(target, text), _places(opinion, text))
            labels.triplets[Triplet(*spans, sentiment_named(sentiment), category)] = 1.0
        yield with_labels({"text": text, "category_list": listed}, labels)


def _places(phrase: str, text: str) -> list[Span | None]:
    if phrase == "-":
        return [None]
    return [match.span() for match in re.finditer(rf"(?<!\w){re.escape(phrase)}(?!\w)", text)]


def _nearest(
    targets: list[Span | None], opinions: list[Span | None]
) -> tuple[Span | None, Span | None]:
    pairs = ((target, opinion) for target in targets for opinion in opinions)
    return min(pairs, key=lambda pair: abs(pair[0][0] - pair[1][0]) if pair[0] and pair[1] else 0)


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.lower()))


def _resembles(words: set[str], check: set[str]) -> bool:
    shared = len(words & check)
    return 2 * shared >= len(words | check) or (len(check) > 3 and shared >= 0.7 * len(check))
