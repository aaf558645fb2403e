import json
import subprocess
import sys
from contextlib import suppress
from time import sleep

import psutil
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

BATCH = [sys.executable, "-m", "span_aste_allennlp.cli", "batch"]
LOOPBACK = {"127.0.0.1", "::1", "::ffff:127.0.0.1"}
# A cluster for the command to join. It inherits the cluster's token and stays on loopback.
IN_A_CLUSTER = """
import subprocess, sys
from span_aste_allennlp.scale.cluster import connected
with connected(None, 1):
    import ray
    sys.exit(subprocess.call([*sys.argv[1:], "--address", ray.get_runtime_context().gcs_address]))
"""


def roughly(value):
    """Confidences move a little with the other texts in a batch."""
    if isinstance(value, dict):
        return {key: roughly(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(roughly, value))
    return pytest.approx(value, abs=1e-3) if isinstance(value, float) else value


def read_part(path):
    if path.suffix == ".parquet":
        rows = pq.read_table(path).to_pylist()
        for triplet in (triplet for row in rows for triplet in row["triplets"]):
            for key in ("category", "sentence"):  # Parquet has null where JSON has no key
                if triplet[key] is None:
                    del triplet[key]
        return rows
    return list(map(json.loads, path.read_text().splitlines()))


def worker_with_a_part(job):
    """A worker that has a part open, paused so that it cannot finish it."""
    while job.poll() is None:
        for process in job.children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                if "MapWorker" in "".join(process.cmdline()):
                    process.suspend()
                    if any("/part-" in file.path for file in process.open_files()):
                        return process
                    process.resume()
        sleep(0.02)
    pytest.fail("the job ended before a worker could be killed")


def addresses_of(process):
    with suppress(psutil.NoSuchProcess):
        return [end.ip for c in process.net_connections() for end in (c.laddr, c.raddr) if end]
    return []


def test_two_workers_give_one_processs_records_in_order_though_one_is_killed(
    archive, extractor, learned, tmp_path
):
    texts = [json.loads(line)["text"] for line in learned.read_text().splitlines()]
    records = [{"id": number, "text": text} for number, text in enumerate(texts * 100)]
    shards, output = tmp_path / "shards", tmp_path / "out"
    shards.mkdir()
    (shards / "a.jsonl").write_text("".join(json.dumps(r) + "\n" for r in records[:2350]))
    pq.write_table(pa.Table.from_pylist(records[2350:]), shards / "b.parquet")
    options = ["--model", archive, "--workers", "2", "--part-size", "200"]
    job = psutil.Popen([*BATCH, shards, "-o", output, *options], stderr=subprocess.PIPE, text=True)
    try:
        while job.poll() is None and not list(tmp_path.glob(".out.*/files/finished/*")):
            sleep(0.05)
        assert job.poll() is None, job.stderr.read()
        victim = worker_with_a_part(job)
        family = [job, *job.children(recursive=True)]
        assert {ip for process in family for ip in addresses_of(process)} <= LOOPBACK
        # This is the process that would ask cloud metadata addresses.
        assert not [
            p for p in family if "dashboard.py" in "".join(p.as_dict(["cmdline"])["cmdline"] or ())
        ]
        assert not output.exists()
        victim.kill()
        _, log = job.communicate(timeout=240)
    finally:
        if job.poll() is None:
            job.terminate()
            job.wait()
    assert job.returncode == 0, log
    expected = list(extractor.extract(records))
    assert any(record["triplets"] for record in expected)
    assert [record for part in sorted(output.iterdir()) for record in read_part(part)] == roughly(
        expected
    )
    assert sorted(tmp_path.iterdir()) == [output, shards]


def test_a_bad_line_on_a_joined_cluster_gives_its_place_and_no_output(tmp_path):
    shard = tmp_path / "a.jsonl"
    shard.write_text('{"text": "fine"}\n{"text": \n')
    command = [sys.executable, "-c", IN_A_CLUSTER, *BATCH, shard, "-o", tmp_path / "out"]
    result = subprocess.run(command, capture_output=True, text=True, timeout=240)
    assert result.returncode == 2, result.stderr
    assert f"error: {shard}, line 2: not valid JSON" in result.stderr
    assert "Traceback" not in result.stderr
    assert list(tmp_path.iterdir()) == [shard]
