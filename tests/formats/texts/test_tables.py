import csv
import io
import random
import time

import pytest

from span_aste_allennlp.errors import InputError

COLD = "The soup was cold."


@pytest.mark.parametrize("name", ["stray_quotes.csv", "stray_quotes_one_column.csv"])
def test_stray_quotes_are_refused_with_a_remedy_that_works(files, saved, texts, name):
    with pytest.raises(InputError, match=r"line 2: .* line 5, .*delete the opening quote"):
        texts(files / name, keep_going=True)
    mended = texts(saved((files / name).read_bytes().replace(b'"', b"", 1), name))
    assert (len(mended), mended[3]) == (5, 'I ordered the 12"')


@pytest.mark.parametrize(
    "content",
    [
        'id,text\n1,"Good\n2,Bad\n3,Wide at 12"\n',
        'name;text\nAnn;"So good\n\nBob;Not fresh"\n',
        'text\tstars\tname\n"Good\t5\tAnn\nBad"\t1\tBob\n',
        'text,stars\n"Good,5\nBad,1\nA pizza of 12",3\n',
        'id, text\n1, "Good\n2, Bad"\n',
        'id,text\n1,"Good\n2,Bad\n3,Wide"\n4,"Hot, fresh"\n5,"Cold, stale"\n',
    ],
)
def test_stray_quotes_are_refused_in_any_layout(saved, texts, content):
    with pytest.raises(InputError, match="line 2: a quote opens here"):
        texts(saved(content, "a.csv"))


@pytest.mark.parametrize(
    "review",
    [
        "Great pizza.\nRude waiter, though.\nCold soup, too",
        "Fine.\nService 4",
        "Nice.\nWe had the biryani with plenty of raita on the side,which was good",
        "Food, 4/5\nService, 3/5",
        "Lovely.\n\nI give it 9 out of 10",
        'We liked:\n1, the view\n2, the 12" pizza',
    ],
)
@pytest.mark.parametrize("others", [{}, {"name": "Ann"}, {"id": "1", "name": "Ann"}])
def test_a_real_review_of_several_lines_is_read(saved, texts, review, others):
    stream = io.StringIO()
    csv.writer(stream).writerows([[*others, "review"], [*others.values(), review]])
    assert texts(saved(stream.getvalue(), "a.csv")) == [review]


def test_an_unquoted_comma_is_refused_with_a_remedy_that_works(files, saved, texts):
    with pytest.raises(InputError, match=r"line 2: .*but the staff.*double quotes"):
        texts(files / "unquoted_comma.csv")
    assert texts(saved('id,review,rating\n1,"Cold, but kind."\n2,Fine,5\n')) == [
        "Cold, but kind.",
        "Fine",
    ]


@pytest.mark.parametrize(
    "content",
    [
        "review,name\nCold soup, Bob said\nFine,Ann\n",
        "id,review,\n1,Cold, sadly,\n",
        "id,review,title\n1,It was cold, 3 times in a row\n",
        "Review, part one\nThe soup was cold, sadly.\n",
        "review,stars\nCold soup,but the staff were kind\nFine,5\nGood,4\n",
        "review;stars\nCold soup; kind staff\nFine;5\n",
        "id, review, stars\n1, Cold, but kind staff.\n2, Fine, 5\n3, Good, 4\n",
    ],
)
def test_a_text_that_runs_into_the_next_column_is_refused(saved, texts, content):
    with pytest.raises(InputError, match="line 2: the text seems to run on"):
        texts(saved(content, "a.csv"))


@pytest.mark.parametrize(
    "content",
    [
        "review,stars\nCold,not rated\nFine, 5\nGood,4\n",
        "review,name\nCold, Ann\nFine, Bob\nGood, Cy\n",
        'review,name\n"Cold", Ann\nFine,Bob\nGood,Cy\n',
    ],
)
def test_an_untidy_neighbour_is_no_part_of_the_text(saved, texts, content):
    assert texts(saved(content, "a.csv")) == ["Cold", "Fine", "Good"]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("count_named_reviews.csv", [COLD]),
        ("semicolon_in_header.csv", [COLD]),
        ("survey_three_headers.csv", [COLD]),
        ("survey_two_headers.csv", [COLD]),
        (
            "prose_like_a_header.txt",
            ["Review, part one", "The soup was cold, sadly.", "Great wine, though."],
        ),
    ],
)
def test_the_texts_are_found_with_no_option(files, texts, name, expected):
    assert texts(files / name) == expected


@pytest.mark.parametrize("cell", ["213", "1.2K reviews", "4/5", "(87)", "https://a.test/1", "TRUE"])
def test_a_usual_name_over_other_things_is_not_the_text(saved, texts, cell):
    assert texts(saved(f"review,comment\n{cell},{COLD}\n")) == [COLD]
    with pytest.raises(InputError, match="no 'text' column among 'reviews', 'said'"):
        texts(saved(f"reviews,said\n{cell},{COLD}\n"))


def test_a_line_of_one_column_is_not_taken_for_a_header(saved, texts):
    lines = ["Too sweet", "Nice colour, body, and taste", "Fine"]
    assert texts(saved("\n".join(["review", *lines]), "a.csv")) == lines


def test_columns_go_by_position_where_there_is_no_header(files, saved, records, texts):
    found = records(files / "no_header.csv", "3", no_header=True)
    assert found[0] == {"1": "1", "2": "review", "text": COLD}
    assert [record["text"] for record in found[1:]] == ["Great wine.", "When do you open?"]
    with pytest.raises(InputError, match=r"line 1: .*--no-header"):
        records(files / "no_header.csv")
    with pytest.raises(InputError, match=r"among '1', '2', '3'; .*position"):
        records(files / "no_header.csv", no_header=True)
    lines = ["Cold soup, sadly.", "Great wine, though."]
    assert texts(saved("\n".join(lines), "a.csv"), no_header=True) == lines
    assert texts(saved("Good, hot;5\nBad, cold;1\n"), "1", no_header=True) == [
        "Good, hot",
        "Bad, cold",
    ]


@pytest.mark.parametrize(
    "content",
    [
        "1,feedback,the soup was cold\n2,question,fine\n",
        "ann,comment,the soup was cold\nbob,comment,fine\n",
        "1,text,The soup was cold.\n2,voice,fine\n",
        "Ann, comment, The soup was cold.\nBob, comment, fine\n",
    ],
)
def test_a_first_row_of_data_is_no_header(saved, texts, content):
    path = saved(content, "a.csv")
    with pytest.raises(InputError, match="--no-header"):
        texts(path)
    assert texts(path, "3", no_header=True)[1:] == ["fine"]


def test_a_survey_column_goes_by_any_of_its_headers(files, records):
    expected = [{"StartDate": "2024-01-01", "ResponseId": "R_1", "text": COLD}]
    assert records(files / "survey_three_headers.csv", "Comments") == expected
    assert records(files / "survey_three_headers.csv", "Q1") == expected
    assert records(files / "survey_two_headers.csv", "Comments") == [
        {"Respondent ID": "1", "Food": "5", "Service": "4", "text": COLD}
    ]


@pytest.mark.parametrize(
    "header",
    [
        "StartDate,ResponseId,Q1\nStart Date,Response ID,Tell us more",
        "StartDate,ResponseId,Q1\n\nStart Date,Response ID,Tell us more\n,,",
        "V1,V2,Q1\nRespondent,Overall score,Anything else?",
        "Respondent ID,Score,Q1\n,Response,Open-Ended Response",
    ],
)
def test_a_second_row_of_header_is_no_answer(saved, texts, header):
    assert texts(saved(f"{header}\n7,5,{COLD}\n"), "Q1") == [COLD]


@pytest.mark.parametrize(
    "content",
    [
        "name,stars,Q1\nAnn,none,Why?\nBob,5,Fine\n",
        "name,verified,Q1\nAnn,Verified,Why so?\nBob,,Fine\n",
        "id,Q1,\n,Why?,late\n2,Fine,\n",
    ],
)
def test_a_first_answer_is_no_header(saved, texts, content):
    assert len(texts(saved(content), "Q1")) == 2


def test_each_answer_to_several_questions_is_a_record(files, records):
    path = files / "survey_two_questions.csv"
    found = records(path, "Q2", "Q3")
    assert [(r["ResponseId"], r["text_column"], r["text"]) for r in found] == [
        ("R_1", "Q2", "The staff were kind."),
        ("R_1", "Q3", "The bed was lumpy."),
        ("R_2", "Q3", "Noisy air conditioning"),
    ]
    assert list(found[0]) == ["StartDate", "ResponseId", "Q1", "text_column", "text"]
    with pytest.raises(InputError, match=r"'Q3 \(What was bad about the room\?\)'"):
        records(path)
    with pytest.raises(InputError, match="no 'Q4' column"):
        records(path, "Q2", "Q4")


def test_several_questions_keep_the_other_columns(saved, records):
    assert records(saved("text,text_column,a,b\n1,2,Good, \n"), "a", "b") == [
        {"input_text": "1", "input_text_column": "2", "text_column": "a", "text": "Good"}
    ]


def test_joined_files_do_not_give_their_headers_as_texts(saved, texts):
    assert texts(saved("id,review\n1,Good\nid,review\n2,Bad\n")) == ["Good", "Bad"]


@pytest.mark.parametrize("separator", ",;\t")
def test_written_tables_of_prose_are_never_refused(saved, texts, separator):
    rng = random.Random(separator)
    words = ["good", "Soup", "4/5", "12", '12"', "so,", "bad;", "Fine.", "\n", "\n1.", "Why?"]
    for _ in range(60):
        names = rng.sample(["id", "name", "stars"], rng.randrange(4))
        names.insert(rng.randint(0, len(names)), "review")
        reviews = [f"A {' '.join(rng.choices(words, k=9))} end" for _ in range(rng.randint(1, 9))]
        stream = io.StringIO()
        writer = csv.DictWriter(stream, names, extrasaction="ignore", delimiter=separator)
        writer.writeheader()
        writer.writerows({"id": 7, "name": "Ann", "stars": 5, "review": text} for text in reviews)
        assert texts(saved(stream.getvalue(), "a.csv")) == reviews


def test_time_is_linear_in_the_columns_and_in_a_cell(saved, records):
    start = time.process_time()
    [record] = records(saved(f"{'note,' * 30_000}text\n{'a,' * 30_000}Good\n"))
    assert (len(record), record["text"]) == (30_001, "Good")
    assert max(map(len, record)) < 20
    for cell in ('""' * 500_000, "a\n" * 300_000, "1," * 500_000):
        assert records(saved(f'text,note\nGood,"{cell}x"\n'))[0]["text"] == "Good"
    with pytest.raises(InputError, match="and 1,940 more"):
        records(saved(f"{'text,' * 2000}\n{'a,' * 2000}\n"))
    assert time.process_time() - start < 5
