import json

import pytest

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.formats import read_labelled, read_texts
from span_aste_allennlp.triplets.listed import listed_triplets

TEXT = "the tea was cold"
TEA, COLD = (4, 7), (12, 16)


def quads(path, *args):
    return [[t[:4] for t in listed_triplets(record)] for record, _ in read_labelled(path, *args)]


def memd(aspect, opinion):
    spans = {"aspect": aspect, "opinion": opinion}
    terms = {role: {"from": start, "to": end} for role, (start, end) in spans.items()}
    return terms | {"category": "A#B", "sentiment": "NEG"}


def xml(labels, text=TEXT):
    return f'<sentences>\n<sentence id="1"><text>{text}</text>{labels}</sentence></sentences>'


@pytest.mark.parametrize(
    "content",
    [
        f"{TEXT}####[['tea', 'A#B', 'negative', 'cold'], ['NULL', 'A#B', 'negative', 'NULL']]",
        f"{TEXT}####[('Tea', 'A#B', 'NEG', 'cold ', 'direct'), ('NULL', 'A#B', 'NEG', 'NULL')]",
        f"{TEXT}####[['A#B', '4,7', '12,16', '0'], ['A#B', '-1,-1', '-1,-1', '0']]",
        f"{TEXT}\t1,2 A#B 0 3,4\t-1,-1 A#B 0 -1,-1\r\n\r\n",
        json.dumps(
            [{"raw_words": TEXT, "quadruples": [memd((1, 2), (3, 4)), memd((-1, -1), (-1, -1))]}]
        ),
    ],
)
def test_every_format_gives_the_same_quadruples(saved, content):
    path = saved(content)
    assert quads(path) == [[(TEA, COLD, "negative", "A#B"), (None, None, "negative", "A#B")]]
    assert [record["text"] for record, _ in read_texts(path)] == [TEXT]


@pytest.mark.parametrize(
    ("text", "opinion", "spans"),
    [
        ("tea came and then tea bad", "bad", ((18, 21), (22, 25))),
        ("steam bad and TEA", "bad", ((14, 17), (6, 9))),
        ("tea is n't hot", "isn't hot", ((0, 3), (4, 14))),
    ],
)
def test_a_phrase_is_a_whole_word_near_its_partner(saved, text, opinion, spans):
    assert quads(saved(f"{text}####{[['tea', 'c', 'NEG', opinion]]}"))[0][0][:2] == spans


def test_labels_that_cannot_be_triplets_are_counted(saved, caplog):
    path = saved(f"{TEXT}####[['soup', 'c', 'NEG', 'cold'], ['tea', 'c', 'conflict', 'NULL']]")
    assert quads(path) == [[]]
    assert "line 1: a label was left out, since its phrase is not in the text (1 in" in caplog.text
    assert "since it is conflict" in caplog.text
    assert quads(path, ["negative", "conflict"]) == [[(TEA, None, "conflict", "c")]]


def test_a_set_without_opinions_says_so_on_every_record(saved):
    path = saved("Bonjour####[]\n" * 50 + "Vive l'eau####[['l'eau', 'c', 'positive']]")
    assert all(record["unlabelled"] == ["opinion"] for record, _ in read_labelled(path))
    assert quads(path)[-1] == [((5, 10), None, "positive", "c")]


def test_semeval_2016(fixtures, caplog):
    path = fixtures / "formats/semeval_2016.xml"
    assert quads(path) == [
        [((4, 16), None, "negative", "FOOD#QUALITY")],
        [(None, None, "negative", "SERVICE#GENERAL")],
    ]
    assert "line 17: a sentence was left out, since it is marked OutOfScope" in caplog.text
    assert [record["id"] for record, _ in read_texts(path)] == ["1:0", "1:1", "1:2"]


def test_semeval_2014_terms_and_categories_are_not_joined(saved):
    terms = (
        '<aspectTerms><aspectTerm term="tea" polarity="negative" from="3" to="6"/></aspectTerms>'
    )
    category = '<aspectCategory category="food" polarity="negative"/>'
    categories = f"<aspectCategories>{category}</aspectCategories>"
    path = saved(xml(terms + categories, "the\n\ntea"))
    assert quads(path) == [[((5, 8), None, "negative", None)]]
    assert next(read_labelled(path)).record["unlabelled"] == ["opinion"]
    path = saved(xml(categories))
    assert quads(path) == [[(None, None, "negative", "food")]]
    assert next(read_labelled(path)).record["unlabelled"] == ["opinion", "target"]


def test_semeval_2022(saved, caplog):
    parts = [["was", "cold"], ["8:11", "12:16"]]
    opinions = [
        {"Target": [["tea"], ["4:7"]], "Polar_expression": parts, "Polarity": "Negative"},
        {"Target": [[], []], "Polar_expression": [["cold"], ["12:16"]], "Polarity": "Neutral"},
    ]
    path = saved(json.dumps([{"sent_id": "a", "text": TEXT, "opinions": opinions}], indent=1))
    assert quads(path) == [[(TEA, (8, 16), "negative", None), (None, COLD, "neutral", None)]]
    assert "in several parts" in caplog.text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('<!DOCTYPE a [<!ENTITY b "c">]>\n' + xml("", "&b;"), "line 1: a DOCTYPE is not read"),
        (xml("")[:-5], "line 2: not valid XML"),
        (xml(""), "no labels"),
        ("<Reviews><Body>tea</Body></Reviews>", "not SemEval's"),
        (xml('<Opinions><Opinion target="tea"/></Opinions>'), 'line 2: "from" is missing'),
        ("tea####[['tea', 'c', 'NEG', 'NULL'], ['te", "line 1: the labels are not a whole list"),
        ("tea####[['tea', 'c', 'NEG', 'NULL'], ['tea', 'c', 'NEG']]", "line 1: .* has 3 fields"),
        ("tea\t0,1 c 0 0,2", "line 1: word index 1 is outside"),
        ("tea\t0,1 c 0 0,1\ntea\t0,1 c 7 0,1", "line 2: .* is not an ACOS label"),
        ("tea\t0,1 c 0 0,1\ntea 0,1 c 0", "line 2: .* no tab"),
        ("tea####[['c', '0,1', '2,9', '0']]", "line 1: the span from 2 to 9"),
    ],
)
def test_bad_files_are_refused(saved, content, message):
    with pytest.raises(InputError, match=message):
        quads(saved(content))


@pytest.mark.parametrize(
    "name", ["acos/laptop_quad_dev.tsv", "oats/hotels/dev.txt", "unseen/shoes/dev.txt"]
)
def test_public_files_give_a_record_for_each_line(data_dir, name):
    assert len(quads(data_dir / name)) == len((data_dir / name).read_bytes().splitlines())
