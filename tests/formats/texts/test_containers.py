import bz2
import datetime
import gzip
import io
import json
import lzma
import tarfile
import zipfile
from compression import zstd
from decimal import Decimal
from uuid import UUID

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from span_aste_allennlp.errors import InputError


def zipped(name):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr(name, "<p>Good</p>")
    return stream.getvalue()


def test_the_sample_file_gives_its_text(files, texts):
    assert texts(files / "reviews.txt.gz") == ["The soup was cold."] * 3


@pytest.mark.parametrize(
    ("module", "suffix"), [(gzip, "gz"), (bz2, "bz2"), (lzma, "xz"), (zstd, "zst")]
)
def test_a_compressed_file_is_read_as_what_it_holds(saved, texts, module, suffix):
    reviews = [f"Fine, {number}" for number in range(9000)] + ["Café"]
    packed = module.compress("\n".join(["review", *reviews]).encode("cp1252"))
    assert texts(saved(packed, f"a.CSV.{suffix}")) == reviews
    with pytest.raises(InputError, match="damaged or cut short"):
        texts(saved(packed[:-20]))


@pytest.mark.parametrize("name", ["input", "a.csv"])
@pytest.mark.parametrize(
    ("content", "kind"),
    [
        (rb"{\rtf1\ansi Good soup}", "an RTF document"),
        (b"%PDF-1.7\n\xe2\xe3", "a PDF document"),
        (zipped("word/document.xml"), "a Word document"),
        (b"\xd0\xcf\x11\xe0" + "WordDocument\0".encode("utf-16-le"), "a Word document"),
        ("<!DOCTYPE html>\n<p>Good</p>", "an HTML page"),
        ("<table><tr><td>Good</td></tr></table>".encode("utf-16"), "an HTML page"),
        ('<?xml version="1.0"?>\n<a>Good</a>', "an XML"),
        ("\n<feed>\n  <entry>Good</entry>\n</feed>", "an XML"),
        (gzip.compress(tarfile.TarInfo("a.csv").tobuf()), "an archive"),
    ],
    ids=lambda value: value if isinstance(value, str) else "bytes",
)
def test_documents_are_refused_by_name(saved, texts, content, kind, name):
    with pytest.raises(InputError, match=f"is {kind}"):
        texts(saved(content, name))


def test_parquet_values_come_out_as_json(tmp_path, records):
    columns = {
        "review": ["Good", None],
        "day": [datetime.date(2024, 1, 2), None],
        "at": [datetime.datetime(2024, 1, 2, 3, 4, tzinfo=datetime.UTC), None],
        "price": [Decimal("1.50"), None],
        "score": [float("nan"), 0.5],
        "raw": [b"\xff", b"ok"],
        "who": [{"seen": [datetime.time(1, 2)]}, None],
        "votes": pa.array([[("up", 1)], None], pa.map_(pa.string(), pa.int8())),
        "kind": pa.array(["a", None]).dictionary_encode(),
        "key": pa.array([UUID(int=1).bytes, None], pa.uuid()),
    }
    pq.write_table(pa.table(columns), tmp_path / "no_suffix")
    first, second = json.loads(json.dumps(records(tmp_path / "no_suffix"), allow_nan=False))
    assert first == {
        "text": "Good",
        "day": "2024-01-02",
        "at": "2024-01-02T03:04:00+00:00",
        "price": "1.50",
        "score": None,
        "raw": "/w==",
        "who": {"seen": ["01:02:00"]},
        "votes": {"up": 1},
        "kind": "a",
        "key": "00000000-0000-0000-0000-000000000001",
    }
    assert second == dict.fromkeys(first) | {"score": 0.5, "raw": "ok"}


@pytest.mark.parametrize("compression", ["none", "snappy", "gzip", "zstd", "lz4", "brotli"])
def test_parquet_is_read_whole_or_refused(tmp_path, saved, texts, compression):
    said, path = [f"Fine {number}" for number in range(3000)], tmp_path / "a.parquet"
    table = pa.table({"a": [{"said": text} for text in said]})
    pq.write_table(table, path, compression=compression, row_group_size=700)
    assert texts(path, "a.said") == said
    data = path.read_bytes()
    for damaged in (data[:-50], data[:100] + data[-50:]):
        with pytest.raises(InputError, match="cannot be read as Parquet"):
            texts(saved(damaged))
