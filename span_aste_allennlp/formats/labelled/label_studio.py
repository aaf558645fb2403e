"""Label Studio: tasks with pre-annotations, their labelling config, and its JSON export."""

from collections import Counter
from collections.abc import Iterator, Sequence
from xml.sax.saxutils import quoteattr

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.formats.files.entries import Located, expecting, parse_each
from span_aste_allennlp.formats.files.source import notes
from span_aste_allennlp.formats.labelled.job import Items, Job
from span_aste_allennlp.formats.labelled.relations import (
    IMPLICIT,
    OPINION,
    TARGET,
    Region,
    Relation,
    labels_from_relations,
    own_keys,
    relations_of,
)
from span_aste_allennlp.records import Record, span_object, span_of, text_of

_SHAPE = (
    'a Label Studio task has "data" with a "text", and "annotations", each with a "result"; '
    "export it as JSON"
)
_UNREVIEWED = "left out, with no submitted annotation"
_SKIPPED = "left out, having been skipped"
_UNOPENED = "kept, though copied from predictions and never opened"


def recognises(item: Record) -> bool:
    return isinstance(item.get("data"), dict) and ("annotations" in item or "predictions" in item)


def config(sentiments: Sequence[str]) -> str:
    """The labelling interface that fits the tasks."""
    colours = {TARGET: "#0072b2", OPINION: "#e69f00"}
    colours |= {IMPLICIT + sentiment: "#777777" for sentiment in sentiments}
    lines = [
        "<View>",
        "  <Relations>",
        *(f"    <Relation value={quoteattr(sentiment)}/>" for sentiment in sentiments),
        "  </Relations>",
        '  <Labels name="label" toName="text">',
        *(f'    <Label value={quoteattr(name)} background="{c}"/>' for name, c in colours.items()),
        "  </Labels>",
        '  <Text name="text" value="$text"/>',
        "</View>",
    ]
    return "\n".join(lines) + "\n"


def render(record: Record) -> Record:
    """A task whose prediction holds the record's labels. Both count in code points."""
    text = text_of(record)
    regions, relations = relations_of(record)
    result: list[Record] = [
        {
            "id": region_id,
            "type": "labels",
            "from_name": "label",
            "to_name": "text",
            "value": span_object(span, text) | {"labels": [label]},
        }
        for (span, label), region_id in regions.items()
    ]
    result += [
        {"type": "relation", "from_id": start, "to_id": end, "direction": "right", "labels": labels}
        for (start, end), labels in relations
    ]
    prediction: Record = {"model_version": "span-aste", "result": result}
    if record["triplets"]:
        prediction["score"] = min(item.get("confidence", 1.0) for item in record["triplets"])
    return {"data": own_keys(record), "predictions": [prediction]}


def read(tasks: Items, job: Job) -> Iterator[Located]:
    """A record for each task that someone submitted. Predictions and drafts are never read."""
    name = job.name
    counts: Counter[str | None] = Counter()

    def parse_submitted(task: Record) -> Record:
        with expecting(_SHAPE):
            remark = _remark(task)
            counts[remark] += 1
            return {} if remark in (_UNREVIEWED, _SKIPPED) else _parse(task)

    named = (
        (task, f"{where} (task {task['id']})" if "id" in task else where) for task, where in tasks
    )
    kept = 0
    for entry in parse_each(named, parse_submitted):
        if entry.record:
            kept += 1
            yield entry
    if not kept:
        raise InputError(
            f"{name}: no task has a submitted annotation, and predictions are not labels; "
            "review and submit the tasks in Label Studio, then export them as JSON"
        )
    for remark, count in counts.items():
        if remark:
            notes.warning("%s: %d of %d tasks %s", name, count, counts.total(), remark)


def _submitted(task: Record) -> list[Record]:
    """The annotations that count: those marked as ground truth, if any are."""
    done = [item for item in task.get("annotations", []) if not item.get("was_cancelled")]
    return [item for item in done if item.get("ground_truth")] or done


def _remark(task: Record) -> str | None:
    annotations = _submitted(task)
    if not annotations:
        return _SKIPPED if task.get("annotations") else _UNREVIEWED
    # The action "Create Annotations From Predictions" records no time spent.
    if all(item.get("parent_prediction") and not item.get("lead_time") for item in annotations):
        return _UNOPENED
    return None


def _parse(task: Record) -> Record:
    text = text_of(task["data"])
    first, *others = (_labels(annotation["result"], text) for annotation in _submitted(task))
    if any(other != first for other in others):
        raise InputError(
            f"its {len(others) + 1} annotations disagree; in Label Studio, delete the wrong ones "
            "or mark one as ground truth"
        )
    return own_keys(task["data"]) | first


def _labels(result: list[Record], text: str) -> Record:
    regions = {
        item["id"]: _region(item["value"], text) for item in result if item["type"] == "labels"
    }
    relations = [
        Relation((item["from_id"], item["to_id"]), item.get("labels") or [])
        for item in result
        if item["type"] == "relation"
    ]
    return labels_from_relations(text, regions, relations)


def _region(value: Record, text: str) -> Region:
    offsets = {key: value[key] for key in ("start", "end")}
    span = span_of(offsets, text)
    # The editor writes a line break in a region's text as a backslash and an n.
    shown, covered = str(value.get("text") or ""), text[slice(*span)]
    if shown and _unspaced(shown) != _unspaced(covered):
        span_of(value, text)  # raises the usual error for offsets that miss their text
    if len(value["labels"]) != 1:
        raise InputError(f"{covered!r:.60} has {len(value['labels'])} labels; give it one")
    return Region(span, value["labels"][0])


def _unspaced(text: str) -> str:
    return "".join(text.replace("\\n", " ").split())
