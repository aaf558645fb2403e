import json
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from time import sleep

import httpx2
import pytest

from span_aste_allennlp.cli import main
from span_aste_allennlp.records import labels_of


@pytest.fixture
def server(archive):
    command = [sys.executable, "-m", "span_aste_allennlp.cli", "serve", "--port", "0", "--model"]
    with subprocess.Popen(
        [*command, archive], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        yield process
        process.kill()


def wait_until_closed(port):
    with suppress(ConnectionError):
        for _ in range(600):
            socket.create_connection(("127.0.0.1", port)).close()
            sleep(0.05)
        pytest.fail("the server still accepts connections")


def test_uvicorn_answers_many_clients_and_finishes_its_work_when_stopped(
    server, extractor, learned
):
    address = next(line for line in server.stdout if "serving on" in line).split()[-1]
    assert address.startswith("http://127.0.0.1:")
    port = int(address.rsplit(":", 1)[1])
    texts = [json.loads(line)["text"] for line in learned.read_text().splitlines()]
    expected = [set(labels_of(record).triplets) for record in extractor.extract(texts)]
    assert any(expected)
    with httpx2.Client(base_url=address, trust_env=False, timeout=60) as client:
        assert client.post("/extract?secret", content="secret").status_code == 422
        assert client.post("/extract", content="secret" * 200_000).status_code == 413
        with ThreadPoolExecutor(8) as pool:
            answers = pool.map(lambda text: client.post("/extract", json={"texts": [text]}), texts)
            records = [record for answer in answers for record in answer.json()]
    assert [record["text"] for record in records] == texts
    assert [set(labels_of(record).triplets) for record in records] == expected

    body = b'{"texts": ["a secret"]}'
    with socket.create_connection(("127.0.0.1", port), 60) as connection:
        connection.sendall(
            b"POST /extract HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\n"
            b"Content-Length: %d\r\n\r\n" % len(body)
        )
        assert b"100 Continue" in connection.recv(100)
        server.terminate()
        wait_until_closed(port)
        connection.sendall(body)
        answer = connection.makefile("rb").read()
    assert answer.startswith(b"HTTP/1.1 200")
    assert b'"text": "a secret"' in answer
    assert server.stdout.read() == ""
    assert server.wait(60) == 143


def test_a_taken_port_is_reported_before_the_model_loads(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(SystemExit, match="2"):
        main(["serve", "--model", "missing", "--port", str(taken.getsockname()[1])])
    assert "choose another --port" in capsys.readouterr().err


def test_a_missing_extra_gives_the_install_command(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    monkeypatch.delitem(sys.modules, "span_aste_allennlp.server.listening", raising=False)
    with pytest.raises(SystemExit, match="2"):
        main(["serve"])
    assert 'pip install "span_aste_allennlp[serve]"' in capsys.readouterr().err
