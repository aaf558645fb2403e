import json

import numpy as np

from span_aste_allennlp.cli import main
from span_aste_allennlp.compress.teacher import soft_pipeline


def test_a_student_learns_from_soft_labels_alone(
    allennlp, archive, learned, tiny_encoder, tmp_path
):
    texts = [json.loads(line)["text"] for line in learned.open()]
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
    assert "zebra" not in (tmp_path / "run/vocabulary/tokens.txt").read_text()
    assert (
        json.loads(allennlp("evaluate", tmp_path / "run/model.tar.gz", learned).out)["aste_f1"]
        > 0.8
    )


def test_soft_labels_hold_every_sentiment_that_has_a_chance(extractor):
    pipeline = soft_pipeline(extractor.pipeline)
    outputs = {
        "mentions": np.array([[0, 0, 0], [0, 1, 1]]),
        "mention_probs": np.array([[0.2, 0, 0.8], [0.7, 0.3, 0]]),
        "targets": np.array([[0, 1, 1]]),
        "opinions": np.array([[0, 0, 0]]),
        "pairs": np.array([[0, 0]]),
        "pair_probs": np.array([[0.59, 0.3, 0.01, 0.1]]),
    }
    (labels,) = pipeline.task.decode(outputs, pipeline.segmenter.split({"text": "Odd tea"}))
    chances = {triplet.sentiment: chance for triplet, chance in labels.triplets.items()}
    assert chances == {"positive": 0.3, "neutral": 0.1}
    assert labels.targets == {(4, 7): 0.3}
