import json
import pickle
import sys
from datetime import date
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from span_aste_allennlp import Extractor, InputError
from span_aste_allennlp.cli import main
from span_aste_allennlp.formats.texts.options import TextOptions
from span_aste_allennlp.records import ErrorRecord, Labels, Triplet, text_of, with_labels
from span_aste_allennlp.scale.job import plan_workers
from span_aste_allennlp.scale.parts import Parts
from span_aste_allennlp.scale.paths import find_shards, whole_folder
from span_aste_allennlp.scale.worker import PartExtractor, Settings

COLD = {
    "target": None,
    "opinion": {"text": "cold", "start": 0, "end": 4},
    "sentiment": "negative",
    "category": "food",
    "sentence": {"start": 0, "end": 4},
    "confidence": 0.5,
}
FOUND = [COLD, COLD | {"opinion": None}]


def find_cold(records):
    for record in records:
        if isinstance(record, ErrorRecord):
            yield record
        else:
            triplets = [Triplet(None, span, "negative", "food", (0, 4)) for span in [(0, 4), None]]
            found = dict.fromkeys(triplets, 0.5) if text_of(record) == "cold" else {}
            yield with_labels(record, Labels(found))


@pytest.fixture
def run_parts(tmp_path):
    def run(shard, **options):
        with whole_folder(tmp_path / "out", {}, resume=False) as workspace:
            parts, counts = Parts(workspace.files, 2, TextOptions(**options)), []
            for name in parts.split(shard, 0):
                parts.extract(name, find_cold)
                bad, records = parts.counts(name)
                counts.append((records, bad))
        return counts, sorted((tmp_path / "out").iterdir())

    return run


def test_json_keys_pass_through_and_bad_lines_keep_their_place(run_parts, tmp_path):
    kept = [
        {"text": "cold", "id": 2**70, "error": "mine"},
        {"text": "\ud83d\u2028", "id": {"a": []}},
    ]
    shard = tmp_path / "a.jsonl"
    shard.write_text(f"{json.dumps(kept[0])}\n{{oops\n{json.dumps(kept[1])}\n")
    counts, files = run_parts(shard, keep_going=True)
    first, bad, last = [
        json.loads(line) for file in files for line in file.read_bytes().splitlines()
    ]
    assert counts == [(2, 1), (1, 0)]
    assert first == kept[0] | {"triplets": FOUND, "targets": [], "opinions": []}
    assert bad["error"].startswith(f"{shard}, line 2: not valid JSON")
    assert last == kept[1] | {"triplets": [], "targets": [], "opinions": []}


def test_parquet_columns_keep_their_types_and_parts_share_a_schema(run_parts, tmp_path):
    own = {
        "id": pa.array([2**63 + 1, None, 3], pa.uint64()),
        "day": [date(2024, 2, 29), None, None],
        "price": [Decimal("1.10"), None, None],
        "photo": [b"\xff", None, None],
    }
    table = pa.table({**own, "targets": [1, 2, 3], "review": ["cold", None, "warm"]})
    pq.write_table(table, tmp_path / "a.parquet")
    _, files = run_parts(tmp_path / "a.parquet", text_columns=["review"])
    result = pa.concat_tables(map(pq.read_table, files))
    assert result.select(list(own)) == pa.table(own)
    assert result["input_targets"].to_pylist() == [1, 2, 3]
    assert result["text"].to_pylist() == ["cold", None, "warm"]
    assert result["triplets"].to_pylist() == [FOUND, [], []]


def test_a_bad_parquet_row_stops_the_job_or_gets_an_error(run_parts, tmp_path):
    shard = tmp_path / "a.parquet"
    pq.write_table(pa.table({"id": [1, 2, 3], "text": ["cold", "", "a" * 1_000_001]}), shard)
    with pytest.raises(InputError, match=r"a\.parquet, row 3: the text has 1,000,001 characters"):
        run_parts(shard)
    assert list(tmp_path.iterdir()) == [shard]
    counts, files = run_parts(shard, keep_going=True)
    rows = pa.concat_tables(map(pq.read_table, files)).to_pylist()
    assert counts == [(2, 0), (1, 1)]
    assert [(row["id"], row["triplets"], bool(row["error"])) for row in rows] == [
        (1, FOUND, False),
        (2, [], False),
        (3, None, True),
    ]


def test_unusable_parquet_gives_the_remedy(run_parts, tmp_path):
    shard = tmp_path / "a.parquet"
    pq.write_table(pa.table({"review": ["cold"]}), shard)
    with pytest.raises(InputError, match=r"among \['review'\]; .* --text-column"):
        run_parts(shard)
    with pytest.raises(InputError, match="takes one --text-column"):
        run_parts(shard, text_columns=["review", "title"])
    shard.write_bytes(shard.read_bytes()[:-9])
    with pytest.raises(InputError, match=r"a\.parquet: cannot be read as Parquet"):
        run_parts(shard)


def test_shards_come_in_the_order_given_and_a_folders_by_name(tmp_path):
    (tmp_path / "in/sub").mkdir(parents=True)
    for name in ("z.csv", "in/sub/c.jsonl", "in/b.parquet", "in/_meta.json", "in/.a.jsonl", "in/x"):
        (tmp_path / name).write_text("x")
    (tmp_path / "in/empty.jsonl").touch()
    found = find_shards([tmp_path / "z.csv", tmp_path / "in"])
    assert [path.name for path in found] == ["z.csv", "b.parquet", "c.jsonl"]


def test_a_worker_reports_no_text_and_gives_up_on_a_deadly_part(tmp_path, monkeypatch):
    text = "secret"
    monkeypatch.setattr(Extractor, "load", lambda *_: int(text))
    worker = PartExtractor(Parts(tmp_path, 2), Settings(None))
    failures = [str(pickle.loads(worker({"item": ["part"]})["failure"][0])) for _ in range(5)]
    assert "ValueError" in failures[3]
    assert text not in failures[3]
    assert failures[4].startswith("4 workers died on part")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("in -o in", "in is not an empty folder"),
        ("in -o in/a.jsonl", "a.jsonl is not an empty folder"),
        ("in -o no/out", "the folder no does not exist"),
        ("missing -o out", "missing: no such file or folder"),
        ("in -o out --workers 0", "give a whole number from 1 up"),
        ("in -o out", 'pip install "span_aste_allennlp[ray]"'),
        ("in -o out --device cuda:1", "CUDA_VISIBLE_DEVICES"),
        ("in -o in --resume", "there is no job to resume"),
    ],
)
def test_mistakes_show_before_ray_starts(tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.setitem(sys.modules, "ray", None)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.jsonl").write_text('{"text": "cold"}\n')
    with pytest.raises(SystemExit, match="2"):
        main(["batch", *arguments.split()])
    assert message in capsys.readouterr().err
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["a.jsonl", "in"]


@pytest.mark.parametrize(
    ("device", "workers", "plan"),
    [("cpu", None, (8, 0)), ("cuda", None, (2, 1)), ("cuda", 1, (1, 1)), ("cuda", 5, (5, 1 / 3))],
)
def test_workers_share_the_gpus_only_when_asked(device, workers, plan):
    assert plan_workers({"CPU": 8, "GPU": 2}, Settings(None, device=device), workers) == plan


def test_a_cluster_without_gpus_is_refused():
    with pytest.raises(InputError, match="Ray finds no GPU"):
        plan_workers({"CPU": 8}, Settings(None, device="cuda"), None)


def test_a_job_killed_after_its_output_appeared_resumes_to_nothing(tmp_path, monkeypatch):
    output, job = tmp_path / "out", {"the input": "a"}
    with monkeypatch.context() as killed:
        killed.setattr("shutil.rmtree", lambda *_, **__: output.exists() and sys.exit())
        with pytest.raises(SystemExit), whole_folder(output, job, resume=False) as workspace:
            (workspace.files / "finished/part").write_text("whole")
    with pytest.raises(InputError, match="input has changed"):
        whole_folder(output, {"the input": "b"}, resume=True).__enter__()
    with whole_folder(output, job, resume=True) as workspace:
        assert workspace is None
    assert sorted(tmp_path.rglob("*")) == [output, output / "part"]
