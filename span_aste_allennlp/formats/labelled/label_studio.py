"""Label Studio: tasks with pre-annotations, their labelling config, and its JSON export."""

from bisect import bisect_right
from collections.abc import Collection, Iterator
from xml.sax.saxutils import quoteattr

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.formats.files.entries import Located, expecting
from span_aste_allennlp.formats.labelled.job import Items, Job, Unreviewed
from span_aste_allennlp.formats.labelled.relations import (
    CATEGORY,
    LONE_KINDS,
    OPINION,
    TARGET,
    Region,
    Relation,
    labels_object,
    own_keys,
    relations_of,
    triplets_from_relations,
)
from span_aste_allennlp.records import Record, Span, Triplet, span_object, span_of, text_of
from span_aste_allennlp.triplets.listed import listed_triplets

_SHAPE = (
    'a Label Studio task has "data" with a "text", and "annotations", each with a "result"; '
    "export it as JSON"
)
_UNSUBMITTED = (
    "a task was left out, since it has no submitted annotation and predictions are not labels; "
    "review and submit it in Label Studio"
)
_SKIPPED = "a task was left out, having been skipped"
_UNOPENED = (
    "a task was left out, since its annotation was copied from a prediction and never opened; "
    "if it was checked elsewhere, run span-aste convert with --all-reviewed"
)
# Triplets' sentences travel in a task's data, since as regions they would cover all the others.
_SENTENCES = "span_aste_sentences"


def recognises(item: Record) -> bool:
    return isinstance(item.get("data"), dict) and ("annotations" in item or "predictions" in item)


def config(sentiments: Collection[str], categories: Collection[str] = ()) -> str:
    """The labelling interface that fits the tasks."""
    colours = {TARGET: "#0072b2", OPINION: "#e69f00"}
    for kind, colour in zip(LONE_KINDS, ("#777777", "#009e73", "#cc79a7"), strict=True):
        colours |= {f"{kind} {sentiment}": colour for sentiment in sentiments}
    relations = [*sentiments, *(f"{CATEGORY} {category}" for category in categories)]
    choices = [
        '  <Choices name="category" toName="text" perRegion="true" choice="multiple">',
        *(f"    <Choice value={quoteattr(category)}/>" for category in categories),
        "  </Choices>",
    ]
    lines = [
        "<View>",
        '  <Relations choice="multiple">' if categories else "  <Relations>",
        *(f"    <Relation value={quoteattr(name)}/>" for name in relations),
        "  </Relations>",
        '  <Labels name="label" toName="text">',
        *(f'    <Label value={quoteattr(name)} background="{c}"/>' for name, c in colours.items()),
        "  </Labels>",
        '  <Text name="text" value="$text"/>',
        *(choices if categories else []),
        "</View>",
    ]
    return "\n".join(lines) + "\n"


def render(record: Record, _number: int) -> Record:
    """A task whose prediction holds the record's labels. Both count in code points."""
    text = text_of(record)
    regions, relations = relations_of(record)
    result: list[Record] = [
        {
            "id": region_id,
            "type": kind,
            "from_name": control,
            "to_name": "text",
            "value": span_object(span, text) | {kind: list(values)},
        }
        for (span, label, categories), region_id in regions.items()
        for kind, control, values in (
            ("labels", "label", [label]),
            ("choices", "category", categories),
        )
        if values
    ]
    result += [
        {"type": "relation", "from_id": start, "to_id": end, "direction": "right", "labels": labels}
        for (start, end), labels in relations
    ]
    prediction: Record = {"model_version": "span-aste", "result": result}
    if record["triplets"]:
        prediction["score"] = min(item.get("confidence", 1.0) for item in record["triplets"])
    data = own_keys(record)
    if sentences := {triplet.sentence for triplet in listed_triplets(record) if triplet.sentence}:
        data[_SENTENCES] = sorted(sentences)
    return {"data": data, "predictions": [prediction]}


def read(tasks: Items, job: Job) -> Iterator[Located]:
    """A record for each task. Predictions and drafts are never read as its labels."""

    def parse(task: Record) -> Record:
        with expecting(_SHAPE):
            record = own_keys(task["data"])
            text, sentences = text_of(record), sorted(map(tuple, record.pop(_SENTENCES, [])))
            annotations = task.get("annotations", [])
            done = [item for item in annotations if not item.get("was_cancelled")]
            opened = [item for item in done if not _is_unopened(item)]
            trusted = [item for item in done if item.get("ground_truth")] or opened
            if not (trusted := trusted or (done if job.all_reviewed else [])):
                why = _UNOPENED if done else _SKIPPED if annotations else _UNSUBMITTED
                return Unreviewed(record, why)
            first, *others = (_labels(item["result"], text, sentences) for item in trusted)
        if any(other != first for other in others):
            raise InputError(
                f"its {len(trusted)} annotations disagree; in Label Studio, delete the wrong ones "
                "or mark one as ground truth"
            )
        return _with_labels(record, first)

    named = (
        (task, f"{where} (task {task['id']})" if "id" in task else where) for task, where in tasks
    )
    return job.parse_each(named, parse)


def _is_unopened(annotation: Record) -> bool:
    # The action "Create Annotations From Predictions" records no time spent.
    is_copy = annotation.get("parent_prediction") or annotation.get("bulk_created")
    return bool(is_copy) and not annotation.get("lead_time")


def _with_labels(record: Record, labels: Record) -> Record:
    """A role is no longer unlabelled once someone has marked it."""
    for role in (TARGET, OPINION):
        roles = record.get("unlabelled")
        if isinstance(roles, list) and role in roles and any(t[role] for t in labels["triplets"]):
            record["unlabelled"] = [other for other in roles if other != role]
            if not record["unlabelled"]:
                del record["unlabelled"]
    return record | labels


def _labels(result: list[Record], text: str, sentences: list[Span]) -> Record:
    categories = {
        item["id"]: tuple(item["value"]["choices"])
        for item in result
        if item["type"] == "choices" and item.get("from_name") == "category"
    }
    regions = {
        item["id"]: _region(item["value"], text)._replace(categories=categories.get(item["id"], ()))
        for item in result
        if item["type"] == "labels"
    }
    relations = [
        Relation((item["from_id"], item["to_id"]), item.get("labels") or [])
        for item in result
        if item["type"] == "relation"
    ]
    triplets = triplets_from_relations(text, regions, relations)
    return labels_object(text, regions.values(), [_in_sentence(t, sentences) for t in triplets])


def _in_sentence(triplet: Triplet, sentences: list[Span]) -> Triplet:
    if span := triplet.opinion or triplet.target:
        before = bisect_right(sentences, span[0], key=lambda sentence: sentence[0])
        if before and span[1] <= sentences[before - 1][1]:
            return triplet._replace(sentence=sentences[before - 1])
    return triplet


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
