import shutil

import onnx
import pytest

from span_aste_allennlp import Extractor, InputError
from span_aste_allennlp.cli import main
from span_aste_allennlp.compress import export
from span_aste_allennlp.compress.quantise import Quantiser
from span_aste_allennlp.formats import read_texts


def without_confidence(value):
    if isinstance(value, dict):
        return {key: without_confidence(item) for key, item in value.items() if key != "confidence"}
    return list(map(without_confidence, value)) if isinstance(value, list) else value


def results(extractor, texts, **options):
    return without_confidence(list(extractor.extract(texts, **options)))


@pytest.fixture(scope="module")
def texts(fixtures, learned):
    paths = (learned, fixtures / "hard_texts.jsonl")
    return [record["text"] for path in paths for record, _ in read_texts(path)]


@pytest.fixture(scope="module")
def exported(archive, tmp_path_factory):
    folder = tmp_path_factory.mktemp("exported")
    main(["export", str(archive), str(folder), "--float"])
    return folder


def test_a_float_export_gives_the_archives_predictions(exported, extractor, texts):
    expected = results(extractor, texts)
    assert any(record["triplets"] for record in expected)
    assert results(Extractor.load(exported), texts) == expected
    targets = [
        record["triplets"][0]["target"]["text"] for record in expected[:5] if record["triplets"]
    ]
    assert results(Extractor.load(exported), texts, targets=targets) == results(
        extractor, texts, targets=targets
    )
    assert b"site-packages" not in (exported / "model.onnx").read_bytes()


def test_int8_reaches_the_span_and_pair_nets_and_takes_in_their_biases(exported, texts):
    graph = onnx.load(exported / "model.onnx")
    example = Extractor.load(exported).pipeline.example(texts[:24])
    nodes = Quantiser(graph, [example]).quantised([]).graph.node
    products = [node for node in nodes if node.op_type == "MatMulIntegerToFloat"]
    # The encoder's one layer has 6. Mentions: 2 endpoints and a hidden layer. Pairs: 2 spans,
    # 2 factors, the words between and a hidden layer. The second of two summed parts has no bias.
    assert len(products) == 6 + 3 + 6
    assert sum(len(node.input) == 7 for node in products) == len(products) - 2


def test_int8_is_smaller_faithful_and_blind_to_neighbours(exported, texts):
    pipeline = Extractor.load(exported).pipeline
    graph = onnx.load(exported / "model.onnx")
    quantiser = Quantiser(graph, [pipeline.example(texts[:24])])
    small = quantiser.quantised([]).SerializeToString()
    assert len(small) < graph.ByteSize()
    int8 = Extractor(export._running(pipeline, small))
    found, exact = results(int8, texts[:24]), results(Extractor(pipeline), texts[:24])
    assert sum(a["triplets"] == b["triplets"] for a, b in zip(found, exact, strict=True)) >= 23
    assert found == [results(int8, [text])[0] for text in texts[:24]]

    def int8_products(*losses):
        measured = iter(losses)
        content = export._smallest_faithful(quantiser, pipeline, lambda _: next(measured, 1))
        return content and sum(
            n.op_type == "MatMulIntegerToFloat" for n in onnx.load_from_string(content).graph.node
        )

    assert len(quantiser.by_harm) == int8_products(0.004) > int8_products(0.006, 0.004) > 0
    assert int8_products() is None


def test_the_check_sees_a_model_that_finds_nothing(exported, texts):
    from dataclasses import replace

    exact = Extractor.load(exported).pipeline
    loss_of = export._check_against(exact, [{"text": text} for text in texts[:24]]).loss_of
    silent = replace(exact.task, decoder=replace(exact.task.decoder, threshold=1.0))
    assert loss_of(exact) == 0
    assert loss_of(replace(exact, task=silent)) > 0.8


def test_int8_is_checked_on_sentences_that_set_no_scale():
    texts = ["Fine soup.", "Cold tea.", "FINE SOUP!", "We sat. Fine soup.", "Bad.", "Nice.", "Hot."]
    calibration, held_out = export._divided([{"text": text} for text in texts])
    assert calibration == ["FINE SOUP!", "Nice."]
    assert [record["text"] for record in held_out] == ["Cold tea.", "Bad.", "Hot."]


@pytest.mark.parametrize("sample", [[], ["Great staff"], ["The soup was cold."] * 1000, None])
def test_too_small_a_sample_leaves_the_model_in_float(exported, texts, caplog, sample):
    records = [{"text": text} for text in (texts[:24] if sample is None else sample)]
    graph, exact = onnx.load(exported / "model.onnx"), Extractor.load(exported).pipeline
    assert export._checked_int8(graph, exact, records) is None
    assert "stays in float: checking int8 takes 200 triplets" in caplog.text


def test_the_check_says_how_much_evidence_it_had(exported, texts, caplog, monkeypatch):
    monkeypatch.setattr(export, "MIN_EVIDENCE", 5)
    caplog.set_level("INFO")
    extractor, records = Extractor.load(exported), [{"text": text} for text in texts[:8]]
    export._checked_int8(onnx.load(exported / "model.onnx"), extractor.pipeline, records)
    found = sum(len(r["triplets"]) for r in extractor.extract(texts[1:4] + texts[5:8]))
    assert f"on 2 texts, and checking them on 6 others, which give {found} triplets" in caplog.text


def test_a_sarcasm_model_exports(allennlp, train_arguments, fixtures, tmp_path, monkeypatch):
    monkeypatch.setattr(export, "MIN_EVIDENCE", 20)
    data = fixtures / "sarcasm/dev.csv"
    assert (
        allennlp(
            *train_arguments(tmp_path / "run", data, {"trainer.num_epochs": 25}, "sarcasm")
        ).status
        == 0
    )
    main(
        ["export", str(tmp_path / "run/model.tar.gz"), str(tmp_path / "out"), "--sample", str(data)]
    )
    comments = [record for record, _ in read_texts(data)]
    expected, found = (
        [record["target_words"] for record in Extractor.load(tmp_path / name).extract(comments)]
        for name in ("run/model.tar.gz", "out")
    )
    assert expected != [["OUTSIDE"]] * len(comments)
    assert sum(a == b for a, b in zip(expected, found, strict=True)) >= len(comments) - 1


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("model.onnx", "cut", "damaged"),
        ("manifest.json", "{", "damaged"),
        ("tokenizer.json", None, "damaged"),
        ("manifest.json", '{"format_version": 99}', "upgrade span_aste_allennlp"),
    ],
)
def test_a_damaged_or_newer_folder_gets_a_message(exported, tmp_path, name, content, message):
    folder = shutil.copytree(exported, tmp_path / "copy")
    (folder / name).unlink()
    if content:
        (folder / name).write_text(content)
    with pytest.raises(InputError, match=message):
        Extractor.load(folder)


def test_export_overwrites_nothing(archive, exported):
    with pytest.raises(InputError, match="not an empty folder"):
        export.export(archive, exported, None)
