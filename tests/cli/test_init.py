from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_init_copies_and_keeps_changed_files(span_aste):
    assert span_aste("init", "new/project").status == 0
    config = Path("new/project/training_configs/quickstart.jsonnet")
    sample = Path("new/project/fixtures/reviews/train.jsonl")
    config.write_text("mine")
    sample.unlink()
    assert f"kept your {config}" in span_aste("init", "new/project").err
    assert config.read_text() == "mine"
    assert sample.read_bytes() == (ROOT / "fixtures/reviews/train.jsonl").read_bytes()
    written = {path.name for path in Path("new/project/fixtures").iterdir()}
    assert written == {"README.md", "reviews", "sarcasm", "formats"}


def test_a_system_error_is_one_line(span_aste):
    Path("taken").touch()
    outcome = span_aste("init", "taken")
    assert outcome.status == 1
    assert outcome.err == "error: taken/training_configs: Not a directory\n"
