import json
import shutil
import signal
import subprocess
import sys
from dataclasses import astuple
from pathlib import Path

import pytest

from span_aste_allennlp import extractor as interface
from span_aste_allennlp.extractor import Extractor
from span_aste_allennlp.jobs.extraction import extract_file
from span_aste_allennlp.records import ErrorRecord

# Copies standard input to the file named, and says when the first record is under way.
JOB = """
import signal, sys
from span_aste_allennlp.jobs.extraction import extract_file
from span_aste_allennlp.jobs.failures import plain_failures

def extract(records):
    print("started", file=sys.stderr, flush=True)
    yield from records

signal.signal(signal.SIGINT, signal.default_int_handler)
with plain_failures():
    extract_file(extract, "-", sys.argv[1])
"""
ROOT = Path(__file__).parents[2]


class Echo:
    """Finds nothing, and keeps the options that it was given."""

    def extract(self, records, options=None):
        Echo.options = options
        for record in records:
            yield record if isinstance(record, ErrorRecord) else record | {"triplets": []}


@pytest.fixture
def loads(monkeypatch):
    calls = []
    monkeypatch.setattr(Extractor, "load", lambda *given: calls.append(given) or Extractor(Echo()))
    return calls


def start_job(output):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    return subprocess.Popen([sys.executable, "-c", JOB, output], cwd=ROOT, **pipes)


def test_options_reach_the_extractor(span_aste, loads):
    Path("in.csv").write_text("id,said\n1,Tasty\n")
    Path("mine.txt").write_text("drink: tea\n")
    Path("m").touch()
    options = "--model m --device cuda:1 --text-column said --threshold 0.7 --categories mine.txt"
    more = ["--target", "tea", "--target", "the mug", "--explicit-only"]
    outcome = span_aste("extract", "in.csv", *options.split(), *more)
    assert json.loads(outcome.out) == {"id": "1", "text": "Tasty", "triplets": []}
    assert astuple(Echo.options) == (0.7, ["tea", "the mug"], (("drink", ("tea",)),), True)
    assert loads == [("m", "cuda:1")]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.csv"], "no such file"),
        (["bad.jsonl"], "bad.jsonl, line 2: not valid JSON"),
        (["good.txt", "-o", "./good.txt"], "both an input and the output"),
        (["good.txt", "--model", "bad.jsonl", "-o", "bad.jsonl"], "both an input and the output"),
        (["bad.jsonl", "--categories", "good.txt", "-o", "good.txt"], "both an input and the"),
        (["good.txt", "--model", "absent"], "absent: no such file or folder"),
        (["good.txt", "--resume"], "--resume needs a file to read and a file to write"),
        (["-", "-o", "out.jsonl", "--resume"], "--resume needs a file to read"),
        (["good.txt", "-o", "out.xlsx"], ".xlsx files cannot be written"),
        (["good.txt", "--threshold", "70"], "from 0 to 1"),
    ],
)
def test_mistakes_show_before_the_model_loads(span_aste, loads, arguments, message):
    Path("good.txt").write_text("Tasty\n")
    Path("bad.jsonl").write_text('{"text": "Tasty"}\n{"text"\n')
    outcome = span_aste("extract", *arguments)
    assert (outcome.status, outcome.out, loads) == (2, "", [])
    assert message in outcome.err


def test_keep_going_keeps_the_order(span_aste, loads, caplog):
    Path("in.jsonl").write_text('{"text": "a"}\n{"text": 2}\n{"text": "c"}\n')
    outcome = span_aste("extract", "in.jsonl", "--keep-going")
    first, second, third = map(json.loads, outcome.out.splitlines())
    assert (outcome.status, first["text"], third["text"]) == (0, "a", "c")
    assert second == {"error": 'in.jsonl, line 2: "text" must be a string, not 2'}
    assert "1 of 3 records were bad" in caplog.text


def test_the_output_name_chooses_csv_and_notes_show_once(tmp_path, caplog):
    (tmp_path / "in.csv").write_text("Our inn\nid,text\n1,Tasty\n")
    extract_file(Echo().extract, tmp_path / "in.csv", tmp_path / "out.CSV")
    assert (tmp_path / "out.CSV").read_bytes().endswith(b"opinion_end\r\n1,Tasty,,,,,,,,\r\n")
    assert caplog.text.count("line 2 is the header") == 1


def test_a_pipe_that_starts_in_ascii_is_utf8():
    with start_job("-") as job:
        out, _ = job.communicate(("plain words " * 9000 + "\ncafé\n").encode())
    assert out.decode().endswith('{"text": "café"}\n')


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_an_earlier_output_survives_a_signal(tmp_path, ending):
    output = tmp_path / "out.jsonl"
    output.write_text("earlier")
    with start_job(output) as job:
        job.stdin.write(b"Tasty\n" * 100)
        job.stdin.flush()
        assert job.stderr.readline() == b"started\n"
        job.send_signal(ending)
        assert b"Traceback" not in job.stderr.read()
    assert output.read_text() == "earlier"
    if ending != signal.SIGKILL:
        assert (job.returncode, list(tmp_path.iterdir())) == (128 + ending, [output])


def test_a_closed_pipe_ends_quietly():
    with start_job("-") as job:
        job.stdout.close()
        job.stdin.write(b"Tasty\n" * 100)
        job.stdin.close()
        assert job.stderr.read() == b"started\n"
    assert job.returncode == 141


def test_start_up_imports_no_framework():
    check = "import sys, span_aste_allennlp.cli; assert not {'torch', 'allennlp'} & {*sys.modules}"
    subprocess.run([sys.executable, "-c", check], cwd=ROOT, check=True)


@pytest.mark.parametrize("is_ready_model", [False, True])
def test_no_file_of_the_model_is_replaced(span_aste, fixtures, monkeypatch, is_ready_model):
    model = Path(shutil.copytree(fixtures / "released/exported_1", "model"))
    before = {path: path.read_bytes() for path in model.iterdir()}
    if is_ready_model:
        monkeypatch.setattr(interface, "READY_MODEL", model)
    choice = [] if is_ready_model else ["--model", model]
    Path("link").symlink_to(model / "model.onnx")
    for output in [*before, "link"]:
        outcome = span_aste("extract", fixtures / "reviews/new.jsonl", "-o", output, *choice)
        assert (outcome.status, "both an input and the output" in outcome.err) == (2, True)
    assert {path: path.read_bytes() for path in model.iterdir()} == before


@pytest.mark.parametrize("command", [["extract"], ["baseline", "outside"]])
@pytest.mark.parametrize("value", [[{"name": "Q3 sales"}], ["mine"], "mine", 3])
def test_a_users_own_keys_survive(span_aste, command, value):
    own = {"targets": value, "opinions": value, "triplets": value}
    Path("in.jsonl").write_text(json.dumps({"text": "The soup was cold."} | own))
    record = json.loads(span_aste(*command, "in.jsonl").out)
    assert {key: record[f"input_{key}"] for key in own} == own
