"""Compare the server's rate with `extract`'s, on loopback. Needs an idle machine."""

import argparse
import asyncio
import json
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import cycle, islice, takewhile
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import NamedTuple

from benchmarks.tables import table
from span_aste_allennlp import Extractor
from span_aste_allennlp.formats import read_texts
from span_aste_allennlp.formats.files.json_items import to_json
from span_aste_allennlp.records import Record, labels_of, text_of

HOST = "127.0.0.1"
CLIENTS = 32
SECONDS = 6  # the most that each of the three measurements takes
SAMPLE = Path(__file__).parent.parent / "fixtures/reviews/train.jsonl"


class Exchange(NamedTuple):
    text: str
    head: bytes
    body: bytes
    seconds: float


def repeated(texts: Sequence[str], count: int) -> Iterator[str]:
    """The texts over and over, until the count or the time is spent."""
    deadline = perf_counter() + SECONDS
    return takewhile(lambda _: perf_counter() < deadline, islice(cycle(texts), count))


def extract_rate(extractor: Extractor, texts: Sequence[str], count: int) -> float:
    start = perf_counter()
    done = sum(1 for _ in map(to_json, extractor.extract(repeated(texts, count))))
    return done / (perf_counter() - start)


@contextmanager
def server(model: str | None) -> Iterator[int]:
    command = [sys.executable, "-m", "span_aste_allennlp.cli", "serve", "--port", "0"]
    command += ["--model", model] if model else []
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            line = next((line for line in process.stderr or () if "serving on" in line), None)
            if line is None:
                raise SystemExit(f"the server did not start; try: {' '.join(command)}")
            yield int(line.rsplit(":", 1)[1])
        finally:
            process.kill()


async def client(port: int, texts: Iterator[str]) -> list[Exchange]:
    """Bare HTTP on one connection: a client library would cost more than the server does."""
    reader, writer = await asyncio.open_connection(HOST, port)
    template = (
        b"POST /extract HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
        b"Content-Length: %d\r\n\r\n%b"
    )
    exchanges = []
    for text in texts:
        query = json.dumps({"texts": [text]}).encode()
        start = perf_counter()
        writer.write(template % (len(query), query))
        head = await reader.readuntil(b"\r\n\r\n")
        body = await reader.readexactly(int(head.split(b"content-length:")[1].split()[0]))
        exchanges.append(Exchange(text, head, body, perf_counter() - start))
    writer.close()
    return exchanges


async def load(port: int, texts: Iterator[str], clients: int) -> tuple[list[Exchange], float]:
    start = perf_counter()
    async with asyncio.timeout(2 * SECONDS):
        results = await asyncio.gather(*(client(port, texts) for _ in range(clients)))
    return [exchange for result in results for exchange in result], perf_counter() - start


def fault(exchange: Exchange, expected: Record) -> str | None:
    if exchange.head.split()[1] != b"200":
        return "error"
    records = json.loads(exchange.body)
    if [record["text"] for record in records] != [exchange.text]:
        return "mixed up"
    found, wanted = (labels_of(record).triplets.keys() for record in (records[0], expected))
    return None if found == wanted else "different"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.serve", description=__doc__)
    parser.add_argument("texts", nargs="?", default=SAMPLE, help="a file of single sentences")
    parser.add_argument("--model", help="a triplet model (default: the ready one)")
    parser.add_argument("--requests", type=int, default=12_000, help="the most to send")
    args = parser.parse_args()

    texts = [text_of(record) for record, _ in islice(read_texts(args.texts), 1000)]
    extractor = Extractor.load(args.model)
    expected = {record["text"]: record for record in extractor.extract(texts)}
    direct = extract_rate(extractor, texts, args.requests)
    with server(args.model) as port:
        alone, _ = asyncio.run(load(port, repeated(texts, min(args.requests, 1000)), 1))
        together, seconds = asyncio.run(load(port, repeated(texts, args.requests), CLIENTS))
    served = len(together) / seconds
    faults = [fault(exchange, expected[exchange.text]) for exchange in alone + together]
    rows = {
        "`extract`, sentences/s": f"{direct:,.0f}",
        f"Server with {CLIENTS} clients, sentences/s": f"{served:,.0f} ({served / direct:.0%})",
        "Median latency for one client, ms": f"{1000 * median(e.seconds for e in alone):.1f}",
        "Errors and mixed-up answers": f"{faults.count('error') + faults.count('mixed up')}",
        "Answers with other triplets than `extract`'s": (
            f"{faults.count('different')} of {len(faults):,}"
        ),
    }
    print(table(["Measure", "Result"], rows.items()))
    if {"error", "mixed up"}.intersection(faults):
        raise SystemExit(1)


if __name__ == "__main__":
    main()
