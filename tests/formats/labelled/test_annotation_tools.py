"""label_studio.json is a real export of Label Studio 1.23, whose editor a script drove."""

import json
from xml.etree import ElementTree

import pytest

from span_aste_allennlp.cli import main
from span_aste_allennlp.errors import InputError
from span_aste_allennlp.formats import read_labelled, read_texts
from span_aste_allennlp.formats.labelled.job import record_of
from span_aste_allennlp.records import SENTIMENTS, Triplet
from span_aste_allennlp.summary.comparison import score_files


def triplets(path, **options):
    """Each record's triplets, as the text that their offsets cover."""

    def covered(record, span):
        return span and record["text"][span["start"] : span["end"]]

    return [
        [
            (covered(record, item["target"]), covered(record, item["opinion"]), item["sentiment"])
            for item in record["triplets"]
        ]
        for record, _ in read_labelled(path, **options)
    ]


@pytest.fixture
def export(fixtures):
    return fixtures / "formats/label_studio.json"


@pytest.fixture
def task(export):
    """Regions soup, cold, Lovely and green tea, and then their two relations."""
    return json.loads(export.read_bytes())[0]


def test_only_submitted_annotations_are_labels(export, caplog):
    assert triplets(export) == [
        [("soup", "cold", "negative"), ("green\ntea", "Lovely", "positive")],
        [(None, "Overpriced", "negative"), ("staff", "kind", "positive")],
        [],
    ]
    assert "(task 48): a task was left out, having been skipped (1 in the file)" in caplog.text
    assert "(task 49): a task was left out, since it has no submitted" in caplog.text
    assert [record["id"] for record, _ in read_texts(export)] == [1, 2, 3, 4, 5]


def test_predictions_copied_in_bulk_are_not_gold(task, saved, caplog):
    copy = task | {"annotations": [task["annotations"][0] | {"lead_time": None, "result": []}]}
    both = task | {"annotations": copy["annotations"] + task["annotations"]}
    path = saved(json.dumps([copy, both]))
    assert list(map(len, triplets(path))) == [2]
    assert "copied from a prediction and never opened" in caplog.text
    assert list(map(len, triplets(path, all_reviewed=True))) == [0, 2]


def test_an_export_scores_against_all_of_its_texts_or_the_reviewed_ones(export, saved):
    for records in (read_texts(export), read_labelled(export)):
        lines = (json.dumps({"triplets": []} | record) for record, _ in records)
        metrics = score_files(export, saved("\n".join(lines)), SENTIMENTS)
        assert (metrics["aste_gold"], metrics["aste_f1"]) == (4, 1)


def test_every_kind_of_triplet_survives_label_studio(saved, tmp_path):
    text = "Cold soup. The bill came. We waited. Awful."
    soup, cold, bill, awful = (5, 9), (0, 4), (15, 19), (37, 42)
    listed = [
        Triplet(soup, cold, "negative", "food", (0, 10)),
        Triplet(soup, cold, "negative", "heat", (0, 10)),
        Triplet(bill, None, "neutral", "price", (11, 25)),
        Triplet(None, None, "negative", "service", (26, 36)),
        Triplet(None, awful, "negative", None, (37, 43)),
    ]
    record, tasks = record_of(text, listed), tmp_path / "tasks.json"
    main(["convert", str(saved(json.dumps(record))), str(tasks), "--format=label-studio"])
    [task] = json.loads(tasks.read_bytes())
    result = task["predictions"][0]["result"]
    config = ElementTree.parse(tmp_path / "tasks.config.xml")
    values = [item.get("value", item) for item in result]
    used = {name for value in values for name in value.get("labels") or value["choices"]}
    assert used <= {item.get("value") for item in config.iter()}
    task["annotations"] = [{"result": result, "lead_time": 3}]
    assert next(read_labelled(saved(json.dumps([task])))).record == record


def test_several_annotations_must_agree_or_have_a_ground_truth(task, saved):
    first = task["annotations"][0]
    task["annotations"].append(first | {"result": first["result"][::-1]})
    assert len(triplets(saved(json.dumps([task])))[0]) == 2
    task["annotations"].append(first | {"result": []})
    with pytest.raises(InputError, match=r"record 1 \(task 46\): its 3 annotations disagree"):
        triplets(saved(json.dumps([task])))
    task["annotations"][2]["ground_truth"] = True
    assert triplets(saved(json.dumps([task]))) == [[]]


@pytest.mark.parametrize(
    ("index", "change", "message"),
    [
        (4, {"labels": []}, "has 0 labels; give it one sentiment"),
        (4, {"labels": ["positive", "negative"]}, "has 2 labels"),
        (4, {"labels": ["great"]}, "unknown sentiment 'great'"),
        (4, {"to_id": "8sQPDZHqyP"}, "must join a target and an opinion"),
        (4, {"to_id": "nothing"}, "span that is gone"),
        (0, {"value": {"start": 11, "end": 15, "text": "soup"}}, "covers 'p wa', not 'soup'"),
        (0, {"value": {"start": 8, "end": 12}}, '"labels" is missing'),
        (0, {"value": None}, "wrong type"),
    ],
)
def test_a_bad_annotation_names_its_task(task, saved, index, change, message):
    task["annotations"][0]["result"][index].update(change)
    with pytest.raises(InputError, match=rf"\(task 46\): .*{message}"):
        triplets(saved(json.dumps([task])))


def test_predictions_become_tasks_and_are_not_read_as_labels(saved, tmp_path, caplog):
    soup, cold = {"start": 2, "end": 6}, {"start": 7, "end": 11}
    record = {
        "shop": "A",
        "text": "😋 soup cold tea",
        "triplets": [
            {"target": soup, "opinion": cold, "sentiment": "<bad>", "confidence": 0.7},
            {"target": None, "opinion": cold, "sentiment": "good", "confidence": 0.6},
        ],
        "targets": [soup, {"start": 12, "end": 15}],
    }
    source, tasks = saved(json.dumps(record) + '\n{"error": "a bad row"}'), tmp_path / "tasks.json"
    main(["convert", str(source), str(tasks), "--format=label-studio", "--sentiments=good,<bad>"])
    assert "error records left out: 1" in caplog.text

    [task] = json.loads(tasks.read_bytes())
    assert task["data"] == {"shop": "A", "text": "😋 soup cold tea"}
    assert task["predictions"][0]["score"] == 0.6
    *regions, relation = task["predictions"][0]["result"]
    assert [region["value"] for region in regions] == [
        {"text": "soup", "start": 2, "end": 6, "labels": ["target"]},
        {"text": "cold", "start": 7, "end": 11, "labels": ["opinion"]},
        {"text": "cold", "start": 7, "end": 11, "labels": ["implicit good"]},
        {"text": "tea", "start": 12, "end": 15, "labels": ["target"]},
    ]
    assert (relation["from_id"], relation["to_id"]) == (regions[0]["id"], regions[1]["id"])
    config = ElementTree.parse(tmp_path / "tasks.config.xml")
    assert [item.get("value") for item in config.iter("Relation")] == ["good", "<bad>"]
    assert "implicit good" in [item.get("value") for item in config.iter("Label")]
    with pytest.raises(InputError, match="predictions are not labels"):
        triplets(tasks)


def test_a_doccano_export(fixtures, caplog):
    path = fixtures / "formats/doccano.jsonl"
    assert triplets(path) == [[("staff", "kind", "positive")], [("soup", "cold", "negative")]]
    assert triplets(path, all_reviewed=True)[2:] == [[]]
    assert len(list(read_texts(path))) == 3
    first = next(read_labelled(path)).record
    assert first["targets"] == [{"text": "bread", "start": 36, "end": 41}]
    assert list(first) == ["id", "text", "Comments", "triplets", "targets"]
    assert "line 2: only offsets in utf-16 fit" in caplog.text
    assert "line 3: a document with no labels was left out" in caplog.text


def document(text, target, opinion, labels=("aspect", "opinion"), **others):
    entities = [
        {"id": index, "label": labels[index], "start_offset": start, "end_offset": end}
        for index, (start, end) in enumerate([target, opinion])
    ]
    relations = [{"id": 0, "from_id": 0, "to_id": 1, "type": "negative"}]
    return json.dumps({"text": text, "entities": entities, "relations": relations} | others) + "\n"


@pytest.mark.parametrize(("unit", "start"), [("graphemes", 2), ("code-points", 3), ("utf-16", 5)])
def test_doccano_offsets_after_an_emoji(saved, unit, start):
    path = saved(document("👍🏽 soup is cold", (start, start + 4), (start + 8, start + 12)))
    assert (
        triplets(path) == triplets(path, doccano_offsets=unit) == [[("soup", "cold", "negative")]]
    )


def test_doccano_offsets_that_fit_two_ways_need_the_option(saved, tmp_path):
    path = saved(document("😋😋😋😋 tea bad pie old", (9, 12), (13, 16)))
    with pytest.raises(InputError, match=r"line 1: .*--doccano-offsets"):
        triplets(path)
    main(["convert", str(path), str(tmp_path / "out"), "--doccano-offsets", "utf-16"])
    assert triplets(tmp_path / "out") == [[("tea", "bad", "negative")]]


def test_doccano_labels_win_over_predictions_in_its_metadata(saved):
    path = saved(document("tea bad", (0, 3), (4, 7), triplets=[]))
    assert triplets(path) == [[("tea", "bad", "negative")]]


@pytest.mark.parametrize("imported_as_labels", [False, True])
def test_a_guess_that_comes_back_from_doccano_is_not_gold(saved, imported_as_labels):
    guess = record_of("tea bad", [Triplet((0, 3), (4, 7), "negative")])["triplets"]
    line = json.loads(document("tea bad", (0, 3), (4, 7), triplets=guess, Comments=[]))
    if not imported_as_labels:
        line |= {"entities": [], "relations": []}
    path = saved(json.dumps(line))
    with pytest.raises(InputError, match=r"line 1: .* left out.*--all-reviewed"):
        triplets(path)
    assert len(triplets(path, all_reviewed=True)[0]) == imported_as_labels


def test_doccano_labels_for_implicit_spans_and_categories(saved):
    labels = ("Target NEG, category: drinks", "sentence positive")
    line = json.loads(document("Tea came. We stay.", (0, 3), (10, 18), labels))
    [(record, _)] = read_labelled(saved(json.dumps(line | {"relations": []})))
    assert record == record_of(
        "Tea came. We stay.",
        [
            Triplet((0, 3), None, "negative", "drinks"),
            Triplet(None, None, "positive", None, (10, 18)),
        ],
    )


def test_other_entities_pass_through_extraction(saved):
    path = saved(document("Acme Rome", (0, 4), (5, 9), ("ORG", "CITY")))
    assert len(next(read_texts(path)).record["entities"]) == 2


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (document("tea bad", (0, 3), (4, 9)), "line 1: the span from 4 to 9"),
        (document("tea bad", (0, 3), (4, "7")), "line 1: a value has the wrong type"),
        (document("Acme Rome", (0, 4), (5, 9), ("ORG", "CITY")), "must join a target and an"),
        (
            document("tea bad", (0, 3), (4, 7), id=1) + document("tea bad", (4, 7), (0, 3), id=1),
            "line 2: this document came before with other labels",
        ),
        ('[{"text": "tea", "label": [], "annotation_id": 1}]', "JSON-MIN"),
        ('{"text": "", "triplets": [], "annotation_id": 1, "lead_time": 2}', "JSON-MIN"),
        ('{"text": "", "triplets": [], "label": [], "Comments": []}', "without relations"),
        ('{"text": "tea", "target_words": ["tea"]}', "line 1: this record holds sarcasm targets"),
        ('{"error": "a bad row"}', r"line 1: this is an error record .*\(a bad row\)"),
    ],
)
def test_refusals(saved, content, message):
    with pytest.raises(InputError, match=message):
        triplets(saved(content))


def test_training_continues_from_an_export(allennlp, train_arguments, archive, export, tmp_path):
    settings = {"model.continue_from": archive}
    result = allennlp(*train_arguments(tmp_path / "run", export, settings))
    assert result.status == 0, result.err
    assert "left out, having been skipped" in result.err
