import json
import pickle

import pytest

from span_aste_allennlp.extractor import ShownRecord
from span_aste_allennlp.records import Triplet
from span_aste_allennlp.report.passages import Passages
from span_aste_allennlp.summary.names import merge_plurals
from span_aste_allennlp.triplets.mistakes import mistakes_in


def test_plurals_merge_under_the_commoner_form():
    pairs = {"cookie": "cookies", "curry": "curries", "knife": "knives", "side dish": "side dishes"}
    alone = ["pita", "hummus", "glass", "fries", "s"]
    names = merge_plurals([*pairs, *pairs.values(), *pairs.values(), *alone])
    assert names == pairs | {name: name for name in [*pairs.values(), *alone]}


def test_a_word_merges_only_with_its_own_singular():
    words = "news new glasses glass goods good windows window leaves leave lens len its it media"
    apart = [*words.split(), "medium", "the glasses", "the glass", "brand news", "brand new"]
    assert merge_plurals(apart) == {name: name for name in apart}
    names = merge_plurals(["wine glass", "wine glasses", "menu", "menus", "tv", "tvs"])
    assert set(names.values()) == {"wine glass", "menu", "tv"}


def test_mistakes_in_implicit_spans_and_categories():
    first, second = (Triplet(None, None, "negative", "a", at) for at in ((0, 9), (10, 19)))
    sorted_wrongly = first._replace(category="b")
    named = Triplet((10, 12), (13, 19), "negative", "a", (10, 19))
    assert list(mistakes_in([first, second], [sorted_wrongly, named], categories=True)) == [
        ("category", first, sorted_wrongly),
        ("implicit", second, named),
    ]
    assert not list(mistakes_in([Triplet((10, 12), None, "negative")], [named], ["opinion"]))


def test_a_notebook_shows_the_sentence_that_implies_an_opinion():
    triplet = {"target": None, "opinion": None, "sentiment": "negative", "category": "<wait>"}
    triplet["sentence"] = {"start": 4, "end": 14}
    html = ShownRecord(text="Hi. We waited.", triplets=[triplet])._repr_html_()
    assert '<span class="s">We waited.</span></span><span class="category">&lt;wait&gt;' in html


def test_each_unmatched_triplet_is_in_one_mistake():
    right = Triplet((0, 3), (4, 7), "positive")
    flipped, unflipped = (Triplet((10, 13), (14, 17), s) for s in ("positive", "negative"))
    wider = Triplet((8, 13), (14, 17), "negative")
    short, long = Triplet(None, (24, 27), "positive"), Triplet(None, (20, 27), "negative")
    missed, spurious = Triplet((30, 33), (34, 37), "neutral"), Triplet(None, (34, 37), "neutral")
    gold, predicted = [right, wider, unflipped, long, missed], [right, flipped, short, spurious]
    assert list(mistakes_in(gold, predicted)) == [
        ("sentiment", unflipped, flipped),
        ("boundary", long, short),
        ("missed", wider, None),
        ("missed", missed, None),
        ("spurious", None, spurious),
    ]


def test_overlapping_spans_and_run_on_sentences():
    passages = Passages({"text": "a well built case"})
    assert passages.around(Triplet((7, 17), (2, 12), "positive")) == ([0, 2, 7, 12, 17], "cobt")
    passages = Passages({"text": "and " * 70 + "good tea" + " and" * 70})
    assert passages.around(Triplet((285, 288), (280, 284), "positive")) == (
        [164, 280, 284, 285, 288, 404],
        "coltc",
    )


def test_columns_stay_out_of_the_page_unless_asked_for(report, record):
    page = report([record("good tea", ("tea", "good", "positive"), email="ann@example.com")])
    assert "ann@" not in page.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ({"text": "", "triplets": [], "shop": 1}, ["--group-by=town"], "'triplets', 'shop']"),
        ({"text": "tea", "target_words": ["tea"]}, [], "line 1: this record holds sarcasm"),
        ({"text": "tea"}, [], 'line 1: the record has no "triplets"'),
    ],
)
def test_bad_input_writes_nothing(report, capsys, tmp_path, content, options, message):
    with pytest.raises(SystemExit, match="2"):
        report([content], *options)
    assert message in capsys.readouterr().err
    assert not (tmp_path / "report.html").exists()


def test_a_notebook_gets_escaped_html(record):
    html = ShownRecord(record("Hi \ud83d. <b> is $5", ("<b>", "$5", "<i>")))._repr_html_()
    assert '<span class="t">&lt;b&gt;</span><span class="l"> is </span>' in html
    assert '<span class="o"><span>$</span>5</span>' in html
    assert "Hi ?." in html
    assert "<b>" not in html and "<i>" not in html
    assert "OUTSIDE" in ShownRecord(text="Sure.", target_words=["OUTSIDE"])._repr_html_()


def test_extracted_records_display_and_are_still_plain(extractor, learned):
    [found] = extractor.extract(json.loads(learned.read_text().splitlines()[0])["text"])
    assert found._repr_html_().count('class="o"') == len(found["triplets"]) > 0
    assert found == json.loads(json.dumps(found))
    assert type(pickle.loads(pickle.dumps(found))) is dict
