import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from span_aste_allennlp.extractor import Extractor
from span_aste_allennlp.jobs.extraction import extract_file
from span_aste_allennlp.records import ErrorRecord

# Copies standard input to the file named, and says when the first record is under way.
JOB = """
import signal, sys
from span_aste_allennlp.jobs.extraction import extract_file, plain_failures

def extract(records):
    print("started", file=sys.stderr, flush=True)
    yield from records

signal.signal(signal.SIGINT, signal.default_int_handler)
with plain_failures():
    extract_file(extract, "-", sys.argv[1])
"""
ROOT = Path(__file__).parents[2]


class Echo:
    """Finds nothing, and reports the options that it was given."""

    def extract(self, records, **options):
        for record in records:
            yield record if isinstance(record, ErrorRecord) else record | {"triplets": []} | options


@pytest.fixture
def loads(monkeypatch):
    models = []
    monkeypatch.setattr(Extractor, "load", lambda model: models.append(model) or Echo())
    return models


def start_job(output):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    return subprocess.Popen([sys.executable, "-c", JOB, output], cwd=ROOT, **pipes)


def test_options_reach_the_extractor(span_aste, loads):
    Path("in.csv").write_text("id,said\n1,Tasty\n")
    options = ["--threshold", "0.7", "--target", "tea", "--target", "the mug"]
    outcome = span_aste("extract", "in.csv", "--model", "m", "--text-column", "said", *options)
    assert json.loads(outcome.out) == {"id": "1", "text": "Tasty", "triplets": []} | {
        "threshold": 0.7,
        "targets": ["tea", "the mug"],
    }
    assert loads == ["m"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.csv"], "no such file"),
        (["bad.jsonl"], "bad.jsonl, line 2: not valid JSON"),
        (["good.txt", "-o", "./good.txt"], "both an input and the output"),
        (["good.txt", "--model", "bad.jsonl", "-o", "bad.jsonl"], "both an input and the output"),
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
