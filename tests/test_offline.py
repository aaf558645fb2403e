"""With the ready model, nothing leaves the machine and nothing is written in the home folder."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path

import pytest

from span_aste_allennlp import Extractor

ROOT = Path(__file__).parent.parent
LOOPBACK = {"127.0.0.1", "::1", "::ffff:127.0.0.1"}
# The libraries' own C code makes connections that Python cannot see, but the kernel can.
TRACER = "strace -f --seccomp-bpf -qq -e trace=connect,sendto,sendmsg,sendmmsg -s 0 -o"
EVERY_INTERFACE = """
import http.client, logging, os, signal, sys, threading
from span_aste_allennlp import Extractor
from span_aste_allennlp.cli import main

assert next(Extractor.load().extract("The soup was awful."))["triplets"]
main(["extract", sys.argv[1], "-o", "found.jsonl"])
main(["report", "found.jsonl", "-o", "report.html"])

def ask(port):
    try:
        connection = http.client.HTTPConnection("127.0.0.1", port)
        connection.request("POST", "/extract", '{"texts": ["The soup was awful."]}')
        print(connection.getresponse().read().decode(), flush=True)
    finally:
        os.kill(os.getpid(), signal.SIGTERM)

logging.getLogger("span_aste_allennlp.server.listening").addFilter(
    lambda announcement: threading.Thread(target=ask, args=announcement.args[1:]).start()
)
main(["serve", "--port", "0"])
"""


@pytest.fixture
def watched(tmp_path):
    """Runs Python as a user with an empty home folder, and checks what it did."""

    def run(*arguments):
        home, trace = tmp_path / "home", tmp_path / "trace"
        home.mkdir()
        # Libraries also keep quiet where they see a sign of CI, so little is inherited.
        environment = {"PATH": os.environ["PATH"], "HOME": str(home), "PYTHONPATH": str(ROOT)}
        tracer = [*TRACER.split(), trace] if shutil.which("strace") else []
        command = [*tracer, sys.executable, *arguments]
        result = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=240
        )
        assert list(home.iterdir()) == []
        if tracer:
            calls = trace.read_text()
            addresses = set(re.findall(r'(?:inet_addr\(|inet_pton\(AF_INET6, )"(.*?)"', calls))
            assert addresses, "the trace missed our own connections"
            assert addresses <= LOOPBACK
            assert "htons(53)" not in calls  # a local resolver would pass a name on
        return result

    return run


def test_python_extract_report_and_serve(watched, fixtures):
    result = watched("-c", EVERY_INTERFACE, fixtures / "reviews/restaurants.csv")
    assert result.returncode == 143, result.stderr
    assert json.loads(result.stdout)[0]["triplets"][0]["sentiment"] == "negative"


def test_batch_as_it_resumes(watched, span_aste, fixtures, monkeypatch):
    """Ray is slow to start, so this one run also shows that `--resume` redoes no finished part."""
    pipeline, shard = Extractor.load().pipeline, fixtures / "reviews/test.jsonl"

    def stop_after_a_part(shards, parts, settings, workers, on_progress):
        parts.extract(parts.split(shards[0], 0)[0], pipeline.extract)
        on_progress()
        raise KeyboardInterrupt

    monkeypatch.setattr("span_aste_allennlp.scale.cluster.connected", lambda *_: nullcontext())
    monkeypatch.setattr("span_aste_allennlp.scale.job.run_job", stop_after_a_part)
    command = ["batch", shard, "-o", "out", "--workers", "1", "--part-size", "20"]
    assert span_aste(*command).status == 130
    (first,) = Path().glob(".out.partial/files/finished/*")
    written = first.stat().st_mtime_ns
    assert "part size has changed" in span_aste(*command, "--part-size", "30", "--resume").err

    result = watched("-m", "span_aste_allennlp.cli", *command, "--resume")
    assert result.returncode == 0, result.stderr
    parts = sorted(Path("out").iterdir())
    assert (len(parts), parts[0].stat().st_mtime_ns) == (3, written)
    assert b"".join(map(Path.read_bytes, parts)).decode() == span_aste("extract", shard).out
    assert not Path(".out.partial").exists()


def test_telemetry_is_off_before_any_library_can_load_onnx_runtime():
    check = (
        "import os, sys, span_aste_allennlp; assert 'onnxruntime' not in sys.modules; "
        "assert os.environ['ORT_DISABLE_TELEMETRY'] == '1'"
    )
    environment = os.environ | {"ORT_DISABLE_TELEMETRY": "0"}
    subprocess.run([sys.executable, "-c", check], cwd=ROOT, env=environment, check=True)
