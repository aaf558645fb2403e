"""Reviews with star ratings, as sentences."""

from collections.abc import Iterator
from pathlib import Path

from recipe import conventions
from recipe.data import is_kept_from_training, sentences
from span_aste_allennlp.formats import read_texts
from span_aste_allennlp.records import Record


def rated_reviews(data: Path) -> Iterator[tuple[str, str]]:
    """Each review's stars and text."""
    for path in sorted(data.glob("reviews/amazon_*.txt")):
        for line in path.read_text("utf-8").splitlines():
            stars, _, text = line.partition("####")
            yield stars.strip(), conventions.retyped(text)
    for review, _ in read_texts(data / "reviews/zomato_restaurants.csv"):
        if not is_kept_from_training(review):
            yield review["rating"], review["text"]


def rated_sentences(data: Path, *stars: str) -> list[Record]:
    return sentences(text for rating, text in rated_reviews(data) if rating in stars)


def weakly_labelled(records: list[Record], sentiment: str) -> list[Record]:
    """Each sentence has its review's sentiment, and nothing is known of its spans."""
    labels = {
        "triplets": [{"target": None, "opinion": None, "sentiment": sentiment}],
        "unlabelled": ["target", "opinion"],
        "convention": "stars",
    }
    return [record | labels for record in records]
