import pytest

from span_aste_allennlp.formats import read_texts
from span_aste_allennlp.formats.texts.options import TextOptions


@pytest.fixture
def saved(tmp_path):
    """Saves text or bytes to a file, and gives its path."""

    def save(content, name="input", encoding="utf-8"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return save


@pytest.fixture(scope="session")
def records():
    """Reads a file of texts, with the text columns and the options given."""

    def read(path, *text_columns, **options):
        return [record for record, _ in read_texts(path, TextOptions(text_columns, **options))]

    return read


@pytest.fixture(scope="session")
def texts(records):
    return lambda *args, **options: [record["text"] for record in records(*args, **options)]


@pytest.fixture(scope="session")
def files(fixtures):
    return fixtures / "files"
