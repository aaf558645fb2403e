import socketserver
import threading
from pathlib import Path

import pytest
from allennlp.common.file_utils import cached_path

OK = b"HTTP/1.1 200 OK\r\n"
WHOLE = OK + b"Content-Length: 10\r\n\r\n0123456789"


@pytest.fixture
def fetch(tmp_path):
    """Fetches one address from a local server that gives the answer, or else hangs up."""
    answers = []

    class Handler(socketserver.StreamRequestHandler):
        def handle(self):
            while self.rfile.readline().strip():
                pass
            self.wfile.write(answers[-1])

    def fetch(answer):
        answers.append(answer)
        address = f"http://127.0.0.1:{server.server_address[1]}/train.txt"
        return Path(cached_path(address, tmp_path)).read_bytes()

    with socketserver.TCPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield fetch
        server.shutdown()


@pytest.mark.parametrize(
    "cut", [WHOLE[:-4], OK + b"Transfer-Encoding: chunked\r\n\r\n5\r\n01234\r\n", b""]
)
def test_a_download_cut_short_is_refused_and_a_whole_one_is_kept(fetch, tmp_path, cut):
    with pytest.raises(FileNotFoundError, match="can't be fetched"):
        fetch(cut)
    assert not any(path.is_file() for path in tmp_path.rglob("*"))
    assert fetch(WHOLE) == fetch(b"") == b"0123456789"


def test_a_download_of_no_stated_length_is_never_reused(fetch):
    assert fetch(OK + b"\r\n012") == b"012"
    assert fetch(WHOLE) == b"0123456789"
