import json

import pytest

from span_aste_allennlp.cli import main


@pytest.fixture
def record():
    """Makes a record from triplets of words, each taken where it first occurs."""

    def make(text, *triplets, **others):
        def span(words):
            return words and {"start": text.index(words), "end": text.index(words) + len(words)}

        items = [{"target": span(t), "opinion": span(o), "sentiment": s} for t, o, s in triplets]
        return {"text": text, "triplets": items, **others}

    return make


@pytest.fixture
def report(tmp_path):
    """Runs the command on these records, and gives the page's path."""

    def saved(name, records):
        (tmp_path / name).write_text("".join(json.dumps(record) + "\n" for record in records))
        return str(tmp_path / name)

    def run(records, *options, gold=None):
        path = tmp_path / "report.html"
        gold_options = ["--gold", saved("gold.jsonl", gold)] if gold else []
        main(["report", saved("in.jsonl", records), "-o", str(path), *gold_options, *options])
        return path

    return run
