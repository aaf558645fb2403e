import random
import re

from recipe.conventions import all_points, labelled_sentences
from recipe.data import distinct
from recipe.fragments import fragments, phrases
from recipe.last_pass import without_plain_use
from recipe.schemes import list_for, renamed
from recipe.variations import variations
from recipe.written import read_written, written_records
from span_aste_allennlp.formats import read_texts
from span_aste_allennlp.records import ROLES, Labels, Triplet, with_labels
from span_aste_allennlp.text.leaks import LeakFilter


def review(text, *triplets):
    def span(phrase):
        return phrase and (text.index(phrase), text.index(phrase) + len(phrase))

    labels = {Triplet(span(target), span(opinion), "positive"): 1 for target, opinion in triplets}
    return with_labels({"text": text}, Labels(labels))


def pairs(record):
    return [(t["target"]["text"], t["opinion"]["text"]) for t in record["triplets"]]


def test_a_review_becomes_sentences_in_the_benchmarks_conventions():
    whole = review(
        "It is great . I don 't mind the really very bright lamp . The cord never gets in my way . "
        "It helps .",
        (None, "great"),
        ("lamp", "don 't mind"),
        ("lamp", "really very bright"),
        ("cord", "never gets in my way"),
        ("lamp", "helps"),
    )
    assert [(record["text"], pairs(record)) for record in labelled_sentences(whole)] == [
        ("It is great .", []),
        (
            "I don't mind the really very bright lamp .",
            [("lamp", "don't mind"), ("lamp", "bright")],
        ),
        ("It helps .", []),
    ]


def test_labels_keep_their_words_however_many_contractions_come_first():
    generator = random.Random(0)
    for _ in range(50):
        first, second, third = (
            " ".join(generator.choices(["isn 't", "CAN 'T", "it 's", "so"], k=3)) for _ in range(3)
        )
        text = f"We {first} . The {second} knob {third} smooth ."
        found = labelled_sentences(review(text, ("knob", "smooth")))
        assert [pair for record in found for pair in pairs(record)] == [("knob", "smooth")]


def test_copies_and_known_sentences_are_dropped():
    records = [{"text": text} for text in ("Good tea!", "good  tea", "Old news", "Fresh")]
    assert len(distinct(records, [{"text": "OLD NEWS."}])) == 2


def test_variations_swap_like_for_like():
    gold = [review("The tea is hot", ("tea", "hot")), review("A mug is big", ("mug", "big"))]
    single = {r["text"] for r in variations(gold, 300) if len(r["text"].split()) == 4}
    assert single == {
        f"{article} {target} is {opinion}"
        for article in ("The", "A")
        for target in ("tea", "mug")
        for opinion in ("hot", "big")
    }


def test_fragments_are_labelled_with_their_own_pairs():
    taught = {"positive": [("hot", "green tea")], "negative": [("chipped", "mug")]}
    for record in fragments(taught, 50):
        items = re.split(", | and ", record["text"].rstrip(".!"))
        assert [f"{opinion} {target}" for target, opinion in pairs(record)] == items
        for triplet in record["triplets"]:
            assert taught[triplet["sentiment"]][0][0] == triplet["opinion"]["text"]


def test_only_adjectives_after_a_copula_become_phrases():
    gold = [
        review("The tea is so hot", ("tea", "hot")),
        review("The tea helps", ("tea", "helps")),
        review("I love how it is tea", ("tea", "love")),
    ]
    assert phrases(gold) == {"positive": [("hot", "tea")], "negative": []}


def test_a_verb_of_use_is_dropped_only_when_neutral():
    record = review("I use Word and Excel runs", ("Word", "use"), ("Excel", "runs"))
    record["triplets"][0]["sentiment"] = "neutral"
    assert pairs(without_plain_use(record)) == [("Excel", "runs")]


def test_a_span_that_is_too_wide_or_in_another_sentence_becomes_implicit():
    clause = "gave up on the second day of our trip"
    whole = review(
        f"The lamp came . It is bright . The cord {clause} .", ("lamp", "bright"), ("cord", clause)
    )
    found = [
        [tuple(t[role] and t[role]["text"] for role in ROLES) for t in record["triplets"]]
        for record in all_points(whole, retype=True)
    ]
    assert found == [[], [(None, "bright")], [("cord", None)]]


def test_a_written_label_takes_the_nearest_of_repeated_phrases(tmp_path):
    path = tmp_path / "cafes.txt"
    path.write_text(
        "@ tea: pot\nGood day, and the tea is Good ## tea | Good | pos | tea\n", "utf-8"
    )
    (record,) = read_written(path)
    assert (record["triplets"][0]["opinion"]["start"], record["category_list"]) == (
        25,
        ["tea: pot"],
    )


def test_nothing_written_for_training_is_a_text_that_checks_the_model(fixtures):
    checks = LeakFilter(record["text"] for record, _ in read_texts(fixtures / "meaning.jsonl"))
    assert [record["text"] for record in written_records() if checks.leaks(record["text"])] == []


def test_a_public_scheme_becomes_a_list_with_its_own_words():
    def rated_as(category, target):
        record = review(f"Good {target}", (target, "Good"))
        record["triplets"][0]["category"] = category
        return [record] * 20

    gold = rated_as("FOOD#QUALITY", "soup") * 2 + rated_as("room_service general", "porter")
    assert list_for(renamed(gold + rated_as("MISCELLANEOUS#X", "luck"), 0)) == [
        "food: soup",
        "room service: porter",
    ]
