import json

import pytest

from span_aste_allennlp.errors import InputError

COLD = "The soup was cold."


def test_the_sample_files_give_their_texts(files, records):
    assert records(files / "one_object.json") == [{"id": 1, "text": COLD}]
    assert records(files / "strings.json") == [{"text": COLD}, {"text": "Great wine."}]
    for names in ([], ["comment"], ["reviews.comment"], ["reviews"]):
        assert records(files / "wrapped_list.json", *names) == [
            {"reviewId": "a", "text": COLD, "starRating": "ONE"}
        ]
    for names in ([], ["text"], ["text.text"]):
        assert records(files / "nested_text.json", *names) == [
            {"rating": 1, "input_text": {"text": COLD, "languageCode": "en"}, "text": COLD}
        ]
    assert records(files / "own_targets_key.jsonl") == [
        {"text": COLD, "targets": [{"campaign": "spring"}]}
    ]


@pytest.mark.parametrize("indent", [None, 0, 2])
@pytest.mark.parametrize(
    "value",
    [
        [{"text": "A"}, {"text": "B"}],
        [{"Review": "A"}, {"Review": "B"}],
        {"reviews": ["A", "B"]},
        {"message": "OK", "errors": [], "data": [{"body": "A"}, {"body": "B"}]},
        {
            "result": {
                "name": "Luigi",
                "photos": [{"id": 1}],
                "reviews": [{"text": "A"}, {"text": "B"}],
            }
        },
        [{"review": {"title": "T", "body": text}, "reply": {"text": "Thanks"}} for text in "AB"],
        [{"comment": text, "tags": ["x"], "replies": [{"text": "Thanks"}]} for text in "AB"],
        [{"place": text, "reviews": [{"text": text}]} for text in "AB"],
        [{"reviews": "213", "comment": text} for text in "AB"],
    ],
)
def test_texts_are_found_in_any_layout(saved, texts, value, indent):
    assert texts(saved(json.dumps(value, indent=indent))) == ["A", "B"]


def test_laid_out_objects_may_follow_each_other(saved, texts):
    assert texts(saved('{\n"text": "A"\n}\n{"id": 2,\n"text": "B"}')) == ["A", "B"]
    assert texts(saved('"A"\n"B"\n', "a.jsonl")) == ["A", "B"]


def test_a_wrapper_gives_its_plain_values_to_each_record(saved, records):
    place = {"name": "Luigi", "stars": 4, "reviews": [{"stars": 1, "comment": "A"}, {"stars": 5}]}
    assert records(saved(json.dumps(place))) == [
        {"name": "Luigi", "input_stars": 4, "stars": 1, "text": "A"},
        {"name": "Luigi", "input_stars": 4, "stars": 5, "text": None},
    ]


def test_lists_of_one_length_are_columns(saved, records):
    assert records(saved('{"review": ["A", "B"], "stars": [5, 1]}')) == [
        {"stars": 5, "text": "A"},
        {"stars": 1, "text": "B"},
    ]


def test_a_file_may_begin_with_many_unanswered_records(saved, texts):
    assert texts(saved('{"review": null}\n' * 50 + '{"review": "A"}')) == [None] * 50 + ["A"]


def test_keys_are_named_with_dots(saved, texts, records):
    path = saved('{"id": 1, "a": {"good": "A", "bad": ""}, "b.c": "B"}')
    assert (texts(path, "a.good"), texts(path, "b.c")) == (["A"], ["B"])
    found = records(path, "a.good", "a.bad", "b.c")
    assert [(r["id"], r["text_column"], r["text"]) for r in found] == [
        (1, "a.good", "A"),
        (1, "b.c", "B"),
    ]


@pytest.mark.parametrize(
    ("content", "names", "message"),
    [
        ('{"review": "A", "comment": "B"}', [], "more than one key .* 'review', 'comment'"),
        ('{"reviews": ["A"], "old": [{"text": "B"}]}', [], "more than one .* 'old.text'"),
        ('{"a": {"said": "A"}}', [], r"its keys are \['a.said'\]"),
        ('{"said": "A", "reply": {"text": "B"}}', [], 'no "text"'),
        ('{"a": "A"}', ["a.b"], 'no "a.b"'),
        ('{"a": "A"}\n' * 50, ["a", "b"], 'no "b"'),
        ('{"a": "A"}\n{"b": "B"}', ["a"], 'line 2: the record has no "a"'),
        ('{"reviews": [{"text": "A"}]}\n{"text2": "B"}', [], 'line 2: the record has no "reviews"'),
        ('{"reviews": [{"text": "A"}, {"text": 5}]}', [], 'item 2: "text" must be a string'),
        ('{\n"text": "A",\n"id" 1\n}', [], "not valid JSON .* line 3, column 6"),
    ],
)
def test_unclear_json_is_refused(saved, texts, content, names, message):
    with pytest.raises(InputError, match=message):
        texts(saved(content), *names)


@pytest.mark.parametrize("gap", ["", "\n"])
def test_nesting_is_read_up_to_the_limit(saved, texts, gap):
    def nested(depth):
        return saved(f'{{{gap}"text": "A", "x": {"[" * (depth - 1)}{"]" * (depth - 1)}}}')

    assert texts(nested(100)) == ["A"]
    for depth in (101, 1_000_000):
        with pytest.raises(InputError, match="the limit is 100 levels"):
            texts(nested(depth))


@pytest.mark.parametrize("key", ["targets", "opinions", "triplets"])
@pytest.mark.parametrize("value", [3, "spring", ["a"], [{"campaign": "spring"}]])
def test_own_keys_make_no_labelled_format(saved, records, key, value):
    record = {"text": COLD, "words": 4, "aspects": "food", "data": {"a": 1}, key: value}
    assert records(saved(json.dumps(record))) == [record]
