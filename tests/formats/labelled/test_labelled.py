import json
from pathlib import Path

import pytest

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.formats import read_labelled

FIXTURES = Path(__file__).parents[3] / "fixtures"
TEXT = "The green tea was not very hot ."
TOKENS = ["The", "green", "tea", "was", "not", "very", "hot", "."]
TRIPLET = {
    "target": {"text": "green tea", "start": 4, "end": 13},
    "opinion": {"text": "not very hot", "start": 18, "end": 30},
    "sentiment": "negative",
}
GTS_TRIPLE = {
    "target_tags": r"The\O green\B tea\I was\O not\O very\O hot\O .\O",
    "opinion_tags": r"The\O green\O tea\O was\O not\B very\I hot\I .\O",
    "sentiment": "negative",
}
BARTABSA = {
    "raw_words": TEXT,
    "words": TOKENS,
    "aspects": [{"index": 0, "from": 1, "to": 3, "polarity": "NEG"}],
    "opinions": [{"index": 0, "from": 4, "to": 7}],
}
ASOTE = {
    "sentence": TEXT,
    "words": TOKENS,
    "aspect_term": {"start": 1, "end": 3},
    "polarity": "conflict",
    "opinions": [{"opinion_term": {"start": 4, "end": 7}, "polarity": "negative"}],
}


def records(path, *args):
    return [record for record, _ in read_labelled(path, *args)]


@pytest.mark.parametrize(
    "content",
    [
        f"{TEXT}####[([1, 2], [4, 5, 6], 'NEG')]\n",
        f"{TEXT}#### #### ####[([1, 2], [4, 6], 'NEG')]\r\n\r\n",
        f'\ufeff{TEXT} #### #### #### [[[1, 2], [4, 5, 6], "Negative"]]',
        f"{TEXT}####The=O green=T-NEG####The=O green=O####[([1, 2], [4, 6], 'NEG')]",
        json.dumps([{"sentence": TEXT, "triples": [GTS_TRIPLE]}]),
        json.dumps([BARTABSA], indent=2),
        json.dumps(ASOTE),
        json.dumps({"tokens": TOKENS, "triplets": [TRIPLET | {"sentiment": "NEG"}]}),
    ],
)
def test_every_format_gives_the_same_record(saved, content):
    assert records(saved(content)) == [{"text": TEXT, "tokens": TOKENS, "triplets": [TRIPLET]}]


def test_implicit_targets_repeats_and_domains_are_kept(saved):
    [record] = records(saved("Room #### rocks####[([-1], [2], 'POS'), ([-1], [2], 'POS')]####Inns"))
    opinion = {"text": "rocks", "start": 10, "end": 15}
    assert record["text"] == "Room #### rocks"
    assert record["triplets"] == [{"target": None, "opinion": opinion, "sentiment": "positive"}] * 2
    assert record["domain"] == "Inns"


def test_own_sentiments_must_be_declared(saved):
    path = saved("Tea stinks####[([0], [1], 'ANGRY')]")
    assert records(path, ["calm", "angry"])[0]["triplets"][0]["sentiment"] == "angry"


def test_a_gts_triple_with_two_opinions_is_two_triplets(saved):
    triple = {"target_tags": r"a\B b\O c\O", "opinion_tags": r"a\O b\B c\B", "sentiment": "neutral"}
    [record] = records(saved(json.dumps([{"sentence": "a b c", "triples": [triple]}])))
    assert [triplet["opinion"]["text"] for triplet in record["triplets"]] == ["b", "c"]


def test_asote_lines_of_one_sentence_merge_though_apart(saved):
    plain = {"sentence": "We left .", "words": ["We", "left", "."]}
    lone = ASOTE | {"aspect_term": {"start": 0, "end": 1}, "opinions": [{"aspect_term": {}}]}
    first, second = records(saved("\n".join(map(json.dumps, [lone, plain, ASOTE]))))
    assert first["triplets"] == [TRIPLET]
    assert first["targets"] == [{"text": "The", "start": 0, "end": 3}]
    assert (second["text"], second["triplets"]) == ("We left .", [])


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("cut_short", "cut short"),
        ("index_past_end", "word index 9 is outside the sentence, which has 5 words"),
        ("no_separator", "no #### separator"),
        ("not_a_literal", "not a literal list"),
        ("span_backwards", "from word 2 to word 1 runs backwards"),
        ("unknown_sentiment", "unknown sentiment 'ANGRY'"),
    ],
)
def test_bad_labels_name_the_file_line_and_cause(name, cause):
    with pytest.raises(InputError, match=f"{name}.txt, line 2: .*{cause}"):
        records(FIXTURES / "bad_labels" / f"{name}.txt")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        (" \n\n", "is empty"),
        ("[]", "holds no records"),
        ("a b c d####[([0, 1, 3], [2], 'POS')]", "line 1: .* has a gap"),
        ("a b####[([0], [-2], 'POS')]", "line 1: word index -2 is outside"),
        ("a b####[([], [1], 'POS')]", "line 1: a span must list word indices"),
        ('\n{"text": "a"}', 'line 2: the record has no "triplets"'),
        ('[\n{"text": "a",}\n]', "not valid JSON .* line 2"),
        (json.dumps([BARTABSA, BARTABSA | {"opinions": []}]), "record 2: .* do not pair up"),
        (json.dumps([{"sentence": "a", "triples": [GTS_TRIPLE]}]), "tags 8 words of 1"),
        (json.dumps([{"sentence": "a", "triples": [{}]}]), '"target_tags" is missing'),
        (json.dumps(ASOTE | {"aspect_term": 3}), "line 1: a value has the wrong type"),
    ],
)
def test_bad_files_are_refused(saved, content, message):
    with pytest.raises(InputError, match=message):
        records(saved(content))


def test_wrong_paths_get_a_remedy(tmp_path):
    with pytest.raises(InputError, match="is a folder; name a file"):
        records(tmp_path)
    with pytest.raises(InputError, match="no such file; check the path"):
        records(tmp_path / "absent.txt")


@pytest.mark.parametrize(("split", "without_triplets"), [("rest14", 300), ("lapt14", 458)])
def test_asote_test_splits(data_dir, split, without_triplets):
    sentences = records(data_dir / "asote-v2" / split / "test.txt")
    assert len(sentences) == 800
    assert sum(not record["triplets"] for record in sentences) == without_triplets
