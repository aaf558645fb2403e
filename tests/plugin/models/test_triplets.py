"""The registered model: AllenNLP's own checks, and all that goes beyond the paper."""

import json

import pytest
from allennlp.common.testing import ModelTestCase

from span_aste_allennlp import Extractor
from span_aste_allennlp.compress.export import export
from span_aste_allennlp.formats.categories import read_categories
from span_aste_allennlp.pipeline.options import ExtractionOptions
from span_aste_allennlp.records import ROLES, Labels, Triplet, with_labels
from tests.conftest import call_allennlp

LIST = ["food: soup", "service: waiter"]
POINTS = {
    "The soup was cold.": ("soup", "cold", "negative", "food"),
    "We waited an hour.": (None, None, "negative", "service"),
    "Delicious!": (None, "Delicious", "positive", "food"),
    "The waiter forgot us.": ("waiter", None, "negative", "service"),
}


def record(text, point=None, **keys):
    if point is None:
        return {"text": text, "triplets": [], **keys}
    spans = [word and (text.index(word), text.index(word) + len(word)) for word in point[:2]]
    return with_labels({"text": text, **keys}, Labels({Triplet(*spans, *point[2:]): 1.0}))


def points(result):
    return [
        (*(t[role] and t[role]["text"] for role in ROLES), t["sentiment"], t.get("category"))
        for t in result["triplets"]
    ]


@pytest.fixture(scope="module")
def train(tmp_path_factory, train_arguments, tiny_encoder):
    def run(config, records, **settings):
        folder = tmp_path_factory.mktemp(config)
        (folder / "data.jsonl").write_text("\n".join(map(json.dumps, records)), encoding="utf-8")
        settings = {
            "model.encoder.model_name": tiny_encoder,
            "trainer.num_epochs": 12,
            "trainer.checkpointer": None,
            "validation_data_path": None,
            "data_loader.batch_size": 6,
        } | settings
        arguments = train_arguments(folder / "run", folder / "data.jsonl", settings, config)
        assert call_allennlp(*arguments) == 0
        return folder / "run/model.tar.gz"

    return run


def test_quadruples_are_learned_with_every_kind_of_implicit_span(train):
    archive = train("quads", [record(*item) for item in POINTS.items()] * 12)
    assert [points(result) for result in Extractor.load(archive).extract(list(POINTS))] == [
        [point] for point in POINTS.values()
    ]


def test_unlabelled_opinions_and_the_setting_both_leave_out_the_implicit_opinion(train):
    open_ended = record("The waiter forgot us.", POINTS["The waiter forgot us."])
    for records, settings in (
        ([open_ended | {"unlabelled": ["opinion"]}], {}),
        ([open_ended], {"model.implicit_spans": False}),
    ):
        archive = train("quads", records, **settings, **{"trainer.num_epochs": 1})
        (result,) = Extractor.load(archive).extract("The waiter forgot us.", threshold=0)
        assert result["triplets"]
        assert all(triplet["opinion"] for triplet in result["triplets"])


def test_conventions_and_lists_of_categories_survive_export(train, tmp_path):
    general = [record(*item, category_list=LIST) for item in POINTS.items()]
    named = {"The waiter forgot us.": ("waiter", "forgot", "negative", None)}
    explicit = [record(text, named.get(text), convention="explicit") for text in POINTS]
    archive = train("ready", (general + explicit) * 9, **{"trainer.optimizer.lr": 1e-2})
    export(archive, tmp_path / "model", None)
    for model in (archive, tmp_path / "model"):
        extract, texts = Extractor.load(model).pipeline.extract, [{"text": t} for t in POINTS]
        results = extract(texts, ExtractionOptions(categories=read_categories(LIST[::-1])))
        assert list(map(points, results)) == [[point] for point in POINTS.values()]
        results = extract(texts, ExtractionOptions(explicit_only=True))
        assert list(map(points, results)) == [[], [], [], list(named.values())]


class TestWithAllenNlp(ModelTestCase):
    def test_it_trains_saves_and_loads(self, train_arguments, learned):
        _, config, *_, overrides = train_arguments("unused", learned)
        self.ensure_model_can_train_save_and_load(str(config), overrides=overrides)
