import csv
import io
import json
import os

import pytest

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.formats import whole_file, write_csv, write_jsonl
from span_aste_allennlp.records import ErrorRecord


def csv_rows(records):
    stream = io.StringIO(newline="")
    write_csv(records, stream)
    assert stream.getvalue().startswith("\ufeff")
    return list(csv.reader(io.StringIO(stream.getvalue()[1:], newline="")))


def test_an_earlier_output_survives_a_failure(saved, tmp_path):
    path = saved("earlier")
    with pytest.raises(RuntimeError), whole_file(path) as stream:
        stream.write("later")
        raise RuntimeError
    assert path.read_text() == "earlier"
    assert list(tmp_path.iterdir()) == [path]


def test_replacing_keeps_links_and_permissions(saved, tmp_path):
    path, link = saved("earlier"), tmp_path / "link"
    path.chmod(0o600)
    link.symlink_to(path)
    with whole_file(link) as stream:
        stream.write("later")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("later", 0o600)
    assert link.is_symlink()


@pytest.mark.parametrize("make_link", [os.symlink, os.link])
def test_an_input_is_refused_under_any_name(saved, tmp_path, make_link):
    path = saved("precious")
    make_link(path, tmp_path / "link")
    with pytest.raises(InputError, match="both an input"), whole_file(tmp_path / "link", [path]):
        pass


@pytest.mark.parametrize(("name", "cause"), [(".", "is a folder"), ("no/out", "does not exist")])
def test_a_bad_output_path_is_refused(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause), whole_file(tmp_path / name):
        pass


@pytest.mark.parametrize("path", [None, "-", "/dev/stdout"])
def test_standard_output_is_written_in_place(capfd, path):
    with whole_file(path) as stream:
        stream.write("café")
    assert capfd.readouterr().out == "café"


def test_json_lines_are_strict_readable_and_one_line_each(tmp_path):
    path = tmp_path / "out"
    with whole_file(path) as stream:
        write_jsonl([{"text": "这 \ud83d \u2028", "stars": [float("nan")]}], stream)
    assert path.read_bytes() == '{"text": "这 \\ud83d \\u2028", "stars": [null]}\n'.encode()
    assert json.loads(path.read_bytes())["text"] == "这 \ud83d \u2028"


def test_csv_has_a_row_for_each_triplet_and_loses_nothing():
    tea, hot, mug = ({"start": start, "end": start + 3} for start in (0, 4, 8))
    triplets = [
        {"target": tea, "opinion": hot, "sentiment": "positive", "confidence": 0.9},
        {"target": None, "opinion": hot, "sentiment": "neutral"},
    ]
    rows = csv_rows(
        [
            ErrorRecord(error="line 1: bad"),
            {"text": "tea hot mug", "triplets": triplets, "targets": [tea, mug]},
            {"text": "a\nb", "triplets": [], "sentiment": "mine"},
        ]
    )
    assert [",".join(row) for row in rows] == [
        "text,input_sentiment,target,opinion,sentiment,confidence,"
        "target_start,target_end,opinion_start,opinion_end,unpaired_targets,error",
        ",,,,,,,,,,,line 1: bad",
        "tea hot mug,,tea,hot,positive,0.9,0,3,4,7,mug [8:11],",
        "tea hot mug,,,hot,neutral,,,,4,7,mug [8:11],",
        "a\nb,mine,,,,,,,,,,",
    ]


@pytest.mark.parametrize("text", ["=1+1", "+A1", "- too dear", "@home", " =1", "\tx"])
def test_csv_keeps_formulas_as_text(text):
    header, row = csv_rows([{"=name": -5, "change": "-1.5", "text": text, "triplets": []}])
    assert (header[0], row[:3]) == ("'=name", ["-5", "-1.5", f"'{text}"])


def test_csv_writes_a_very_long_text_once():
    triplet = {"target": None, "opinion": {"start": 0, "end": 1}, "sentiment": "neutral"}
    rows = csv_rows([{"text": "x" * 40_000, "triplets": [triplet] * 2}])
    assert [len(row[0]) for row in rows[1:]] == [40_000, 0]
