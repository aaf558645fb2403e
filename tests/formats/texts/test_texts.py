import csv
import io
import json
import random
import tracemalloc
from pathlib import Path
from types import SimpleNamespace

import pytest

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.formats import Column, Located, read_table, read_texts
from span_aste_allennlp.formats.texts.input_formats import INPUT_FORMATS
from span_aste_allennlp.records import MAX_CHARACTERS, ErrorRecord

FIXTURES = Path(__file__).parents[3] / "fixtures"
CLEAN = 'id,text\n1,"Crème brûlée, €5"\n2,It’s cold; I left\n'
EXPECTED = [{"id": "1", "text": "Crème brûlée, €5"}, {"id": "2", "text": "It’s cold; I left"}]


@pytest.mark.parametrize("name", ["reviews.csv", "no_suffix"])
@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.encode(name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252")),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        f"Reviews\n\nExported,March\n\n{CLEAN}\n , \n",
        'sep=;\nid;Text \n1;Crème brûlée, €5\n;\n2;"It’s cold; I left"',
        "id\treview_text\t\n1\tCrème brûlée, €5\t\n2\tIt’s cold; I left\t\n",
        'id, Comment\n1, "Crème brûlée, €5"\n2, It’s cold; I left\n',
    ],
)
def test_a_table_reads_alike_however_it_was_saved(saved, content, name, records):
    assert records(saved(content, name)) == EXPECTED


@pytest.mark.parametrize("separator", ",;\t")
def test_random_tables_come_back_as_written(saved, separator, records):
    rng = random.Random(separator)
    pieces = [*"ab é😍这,;\t\"'\n\0\u2028", "\r\n", "text", "####"]
    for _ in range(30):
        names = rng.sample(["id", "stars", "text"], 3)
        rows = [
            {name: "".join(rng.choices(pieces, k=rng.randrange(9))) for name in names} | {"id": "7"}
            for _ in range(rng.randint(1, 6))
        ]
        stream = io.StringIO()
        csv.writer(stream, delimiter=separator).writerows([names, *(r.values() for r in rows)])
        assert records(saved(stream.getvalue(), "table.csv")) == rows


@pytest.mark.parametrize(
    "lines",
    [
        ["Good food, bad service", "Nice view, rude staff", "Fine, thanks"],
        ["Nice colour, body, and taste", "Too sweet"],
        ["Review, part one", "The soup was cold, I think.", "We liked the wine, Bob said."],
        ["Feedback, summer", "Cold soup, rude staff", "Good, cheap"],
        ["Comment,please", "The soup was cold", "Fine"],
        ["<3 this place", "<p>Cold soup</p>"],
        ["<sigh> Cold soup", "Great wine"],
        ["<b>Cold</b> soup", "Great wine"],
        ["[Update] It broke", "{sigh}"],
        ["Room #### was clean", "5 #### Loved it"],
        ['"Fresh, they said', "review"],
    ],
)
def test_prose_is_a_record_a_line(saved, lines, texts):
    assert texts(saved("\r\n\r\n".join(lines))) == lines


def test_the_input_format_can_be_given(saved, texts):
    assert texts(saved("good,cheap\nbad,slow\n"), input_format="lines") == [
        "good,cheap",
        "bad,slow",
    ]


def test_one_column_needs_no_quotes(saved, texts):
    assert texts(saved("Our inn\nreview\nGood, but dear\n", "a.csv")) == ["Good, but dear"]


def test_quotes_typed_inside_a_text_are_text(saved, texts):
    assert texts(saved('id,text\n1,"Fresh" is a stretch\n2,A 12" pizza\n')) == [
        '"Fresh" is a stretch',
        'A 12" pizza',
    ]


def test_colliding_columns_are_kept(saved, records):
    path = saved("text,Body,targets,note,note,\nold,Tasty,Q3,a,b,c\n")
    assert records(path, "body") == [
        {"input_text": "old", "text": "Tasty", "targets": "Q3"}
        | {"note": "a", "input_note": "b", "column_6": "c"}
    ]
    path = saved('{"text": 1, "body": "Tasty", "opinions": 3}')
    assert records(path, "body") == [{"input_text": 1, "text": "Tasty", "opinions": 3}]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,said\n1,Tasty\n", "no 'text' column among 'id', 'said'; .*--text-column"),
        ("review,comment\na,b\n", "more than one column could be 'text': 'review', 'comment'"),
        ("id,text\n", "holds no records"),
        (
            'id,text\n1,"a\nb"\n2,Good, cheap\n',
            "line 4: the header has 2 columns and this row has 3",
        ),
        ("id,text\n1,Good\nand cheap\n", "line 3: .* this row has 1"),
        ('id,text\n1,"Good\n2,Bad\n', "line 2: a quote .* is not closed"),
        ('id,text\n1,"Good\n2,Bad\n3,"So, so"\n', "line 2: a quote .* by line 4"),
        ('{"text": "a\n{"text": "b"}\n', "line 1: not valid JSON"),
        ('{"text": "a"}\n["b"]\n', "line 2: expected an object"),
        ('{"text": 5}', 'line 1: "text" must be a string'),
        ('{"said": "a"}', r"its keys are \['said'\]; .*--text-column"),
        (b"PK\x03\x04 broken", "cannot be read as a workbook"),
    ],
)
def test_bad_input_is_refused_with_its_cause(saved, content, message, records):
    with pytest.raises(InputError, match=message):
        records(saved(content))


def test_keep_going_puts_an_error_record_in_place(saved, records):
    path = saved(f"id,text\n1,a\n2,b,c\n3,{'x' * (MAX_CHARACTERS + 1)}\n4,d\n")
    found = records(path, keep_going=True)
    assert [isinstance(record, ErrorRecord) for record in found] == [False, True, True, False]
    assert found[2]["error"].startswith(f"{path}, line 4: the text has 1,000,001 characters")


def test_json_records_pass_through_untouched(records):
    path = FIXTURES / "hard_texts.jsonl"
    assert records(path) == [json.loads(line) for line in path.read_bytes().splitlines()]


def test_a_benchmark_file_gives_its_tokens(saved, records):
    assert records(saved("Tea rocks .####[([0], [1], 'WOW')]"))[0]["tokens"] == [
        "Tea",
        "rocks",
        ".",
    ]


def test_a_workbook_gives_every_sheet_that_has_texts(caplog):
    entries = list(read_texts(FIXTURES / "formats" / "comments.xlsx"))
    assert [record for record, _ in entries] == [
        {"id": "1", "visited": "2024-03-09", "text": "The café was cosy.", "sheet": "Spring"},
        {"id": "2", "visited": "", "text": "5", "sheet": "Spring"},
        {"id": "3", "visited": "2024-04-01", "text": "", "sheet": "Spring"},
        {"id": "4", "text": "Slow lifts,\nkind staff.", "sheet": "Summer"},
    ]
    assert entries[1].where.endswith("comments.xlsx, sheet 'Spring', row 6")
    assert "sheet 'Totals' has no text column" in caplog.text


def test_other_tables_can_ask_for_their_own_columns(saved):
    wanted = {"text": Column("Comment", "add it"), "answer": Column("Prediction", "label the rows")}
    [(record, where)] = read_table(saved("ID;comment;PREDICTION\n\n4;Oh, great;nan\n"), wanted)
    assert record == {"ID": "4", "text": "Oh, great", "answer": "nan"}
    assert where.endswith("line 3")
    with pytest.raises(InputError, match=r"no 'Prediction' column .*; label the rows"):
        list(read_table(saved("ID,Comment\n4,Oh\n"), wanted))


def test_memory_does_not_grow_with_the_file(saved, records):
    records(saved(CLEAN))  # the detector loads its tables on first use
    path = saved("id,text\n" + f"1,{'Good café. ' * 50}\n" * 10_000)
    tracemalloc.start()
    count = sum(1 for _ in read_texts(path))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 10_000
    assert peak < path.stat().st_size / 3


def test_zomato_gives_every_review(data_dir, texts):
    found = texts(data_dir / "reviews" / "zomato_restaurants.csv")
    assert (len(found), found.count("")) == (10_000, 45)
    assert sum(not text.isascii() for text in found) == 1263


def test_a_new_format_needs_a_module_and_a_line(saved, texts, monkeypatch):
    pipes = SimpleNamespace(
        recognises=lambda source, request: source.suffix == ".pipes",
        read=lambda source, request: (
            Located({"text": text}, where)
            for line, where in source.filled_lines()
            for text in line.split("|")
        ),
    )
    monkeypatch.setitem(INPUT_FORMATS, "pipes", pipes)
    assert texts(saved("Good|Bad"), input_format="pipes") == ["Good", "Bad"]
