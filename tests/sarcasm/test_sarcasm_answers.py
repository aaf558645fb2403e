import json
from collections import Counter

import pytest

from span_aste_allennlp import InputError
from span_aste_allennlp.cli import main
from span_aste_allennlp.formats.labelled.sarcasm import read_sarcasm
from span_aste_allennlp.plugin.dataset_readers.sarcasm import gold_spans
from span_aste_allennlp.sarcasm.answers import words_in
from span_aste_allennlp.sarcasm.scoring import count_answer, sarcasm_metrics
from span_aste_allennlp.sarcasm.task import best_answer


def test_words_are_the_tasks():
    assert words_in("You’re *so* anti-war...Can't &amp; cannot") == [
        "you're",
        "so",
        "anti-war",
        "can't",
        "cannot",
    ]


def test_scores():
    counts = Counter()
    pairs = [
        ("a b c", "a d"),
        ("OUTSIDE", "OUTSIDE"),
        ("OUTSIDE", "outside x"),
        ("a", "OUTSIDE"),
        ("a b", "b a"),
    ]
    for gold, predicted in pairs:
        counts.update(count_answer(gold.split(), predicted.split()))
    expected = {
        "dice": 2.4 / 5,
        "exact_match": 2 / 5,
        "named_dice": 0.7,
        "named_count": 2,
        "comment_count": 5,
    }
    assert sarcasm_metrics(counts) == pytest.approx(expected)


def test_the_answer_is_that_of_highest_expected_dice_not_the_likeliest_outcome():
    words = ["Sure", ",", "the", "big", "bank", "cares"]
    outcomes = [(2, 4, 0.2), (3, 4, 0.2), (4, 4, 0.2)]
    # "big bank" scores 0.2 * (4/5 + 1 + 2/3) = 0.493.
    assert best_answer(words, outcomes, 0.4) == [(3, 4, pytest.approx(0.6))]
    assert best_answer(words, outcomes, 0.5) == []
    assert best_answer(words, [(0, 0, 0.5), (5, 5, 0.5)], 0) == [(0, 0, 0.5), (5, 5, 0.5)]
    assert best_answer(["!"], [(0, 0, 1)], 0) == []


def test_gold_words_become_the_fewest_runs():
    words = ["The", "day", "you", "read", "the", "article", ",", "you", "laughed"]
    assert gold_spans(words, {"the", "article", "absent"}) == [(4, 5, 1)]
    assert gold_spans(words, {"you"}) == [(2, 2, 0.5), (7, 7, 0.5)]


@pytest.mark.parametrize(
    "content",
    [
        "ID,Comment,Prediction\n1,Sure you're fine,you’re absent\n2,Great,Outside.\n",
        "ID;Sarcastic Comment;Target;Topic\n1;Sure you're fine;You're, Outside, absent!;x\n"
        "2;Great;OUTSIDE;y\n",
        '{"text": "Sure you\'re fine", "target_words": ["You\'re", "absent"]}\n'
        '{"text": "Great", "target_words": []}',
    ],
)
def test_every_form_gives_the_same_answers(tmp_path, content):
    (tmp_path / "data").write_text(content)
    assert [(r["text"], r["target_words"]) for r, _ in read_sarcasm(tmp_path / "data")] == [
        ("Sure you're fine", ["you're", "absent"]),
        ("Great", ["OUTSIDE"]),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("ID,Remark,Prediction\n1,a,a\n", "line 1: found no 'Comment' column"),
        ("ID,Comment\n1,a\n", "line 2: the header above this row names no column of answers"),
        ("ID,Comment,Prediction\n1,a,a\n2,b, c,b\n", "line 3: the header has 3 columns"),
        ("ID,Comment,Prediction\n1,a,\n", "line 2: Prediction is empty"),
        ("ID,Comment,Prediction\n1, ,a\n", "line 2: the comment is empty"),
    ],
)
def test_a_bad_table_names_its_line(tmp_path, content, message):
    (tmp_path / "data.csv").write_text(content)
    with pytest.raises(InputError, match=rf"data\.csv, {message}"):
        list(read_sarcasm(tmp_path / "data.csv"))


def baseline_dice(rule, gold, output, capsys, *options):
    main(["baseline", rule, str(gold), "-o", str(output), *options])
    main(["score", str(gold), str(output)])
    return json.loads(capsys.readouterr().out)["dice"]


def test_a_submission_is_scored_by_id(tmp_path, capsys):
    gold, submission = tmp_path / "gold.csv", tmp_path / "submission.csv"
    gold.write_text("ID,Comment,Prediction\n7,You and your cat,you\n8,Lovely,OUTSIDE\n")
    assert baseline_dice(
        "pronouns", gold, submission, capsys, "--format", "submission"
    ) == pytest.approx(5 / 6)
    assert submission.read_text() == "ID,Prediction\n7,you your\n8,OUTSIDE\n"
    submission.write_text("ID,Prediction\n8,OUTSIDE\n")
    with pytest.raises(SystemExit):
        main(["score", str(gold), str(submission)])
    assert "gold.csv, line 2" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("rule", "expected", "margin"), [("outside", 332 / 950, 1e-9), ("pronouns", 0.22, 0.01)]
)
def test_baselines_on_the_tasks_rows(data_dir, tmp_path, capsys, rule, expected, margin):
    gold = data_dir / "sarcasm/alta2019/train.csv"
    assert baseline_dice(rule, gold, tmp_path / "out.jsonl", capsys) == pytest.approx(
        expected, abs=margin
    )
