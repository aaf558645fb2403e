import json

from span_aste_allennlp.cli import main


def test_a_student_learns_from_soft_labels_alone(
    allennlp, archive, learned, tiny_encoder, tmp_path
):
    texts = [json.loads(line)["text"] for line in learned.open()]
    texts += [" ".join(reversed(text.split())).strip(".") for text in texts[:6]]  # doubtful ones
    (tmp_path / "texts.txt").write_text("\n".join([*texts, "Zebra crossing ahead."]))
    (tmp_path / "test.txt").write_text("Zebra crossing ahead .####[]")
    settings = {
        "model.encoder.model_name": str(tiny_encoder),
        "data_loader.batch_size": 8,
        "trainer": {
            "num_epochs": 60,
            "checkpointer": None,
            "optimizer": {"lr": 3e-3, "encoder_lr": 3e-3},
        },
    }
    arguments = [
        archive,
        tmp_path / "texts.txt",
        "-s",
        tmp_path / "run",
        "--held-out",
        tmp_path / "test.txt",
    ]
    main(["distill", *map(str, arguments), "-o", json.dumps(settings)])

    taught = [json.loads(line) for line in (tmp_path / "run.teacher.jsonl").open()]
    assert [record["text"] for record in taught[:-1]] == texts
    assert any(not record["triplets"] for record in taught)
    assert any(0 < t["confidence"] < 0.5 for record in taught for t in record["triplets"])
    assert "zebra" not in (tmp_path / "run/vocabulary/tokens.txt").read_text()
    assert (
        json.loads(allennlp("evaluate", tmp_path / "run/model.tar.gz", learned).out)["aste_f1"]
        > 0.8
    )
