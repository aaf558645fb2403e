import sys
from configparser import ConfigParser
from pathlib import Path

import pytest

from span_aste_allennlp.cli import allennlp
from span_aste_allennlp.version import VERSION

ROOT = Path(__file__).parents[2]


def test_the_version_is_the_packages(span_aste):
    assert span_aste("--version") == (0, f"span-aste {VERSION}\n", "")
    setup = ConfigParser()
    setup.read(ROOT / "setup.cfg", encoding="utf-8")
    assert setup["metadata"]["version"] == "attr: span_aste_allennlp.version.VERSION"


def test_allennlp_without_torch_names_the_line_to_run(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(SystemExit, match="2"):
        allennlp.main()
    assert capsys.readouterr().err.endswith('pip install "span_aste_allennlp[train]"\n')


def test_there_are_no_symbolic_links():
    folders = ("span_aste_allennlp", "fixtures", "training_configs", "docs", "host", "tests")
    assert not [path for name in folders for path in (ROOT / name).rglob("*") if path.is_symlink()]
