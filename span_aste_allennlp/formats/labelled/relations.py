"""Labelled spans and the relations between them, as annotation tools hold triplets."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.records import Record, Span, span_object
from span_aste_allennlp.triplets.listed import listed_triplets, unpaired_spans

TARGET, OPINION = "target", "opinion"
IMPLICIT = "implicit "  # and a sentiment: the label of an opinion whose target is not named
_ROLES = {TARGET: TARGET, "aspect": TARGET, OPINION: OPINION}


class Region(NamedTuple):
    span: Span
    label: str


class Relation(NamedTuple):
    ends: tuple[object, object]  # the IDs of two regions, in either order
    labels: list[str]


def role_named(label: object) -> str | None:
    return _ROLES.get(str(label).strip().lower())


def own_keys(record: Record) -> Record:
    """The record without its labels."""
    return {k: value for k, value in record.items() if k not in ("triplets", "targets", "opinions")}


def labels_from_relations(
    text: str, regions: Mapping[object, Region], relations: Iterable[Relation]
) -> Record:
    """A record's `triplets`, with `targets` and `opinions` if some are in no triplet."""
    triplets = {_triplet(text, regions, relation) for relation in relations}
    for span, label in regions.values():
        if label.lower().startswith(IMPLICIT):
            triplets.add((span, label[len(IMPLICIT) :], ()))
        elif role_named(label) is None:
            raise InputError(
                f"{text[slice(*span)]!r:.60} has the label {label!r:.60}; label spans "
                f"{TARGET} or {OPINION}, and give the sentiment to the relation between them"
            )
    labels: Record = {
        "triplets": [
            {
                "target": span_object(target, text) if target else None,
                "opinion": span_object(opinion, text),
                "sentiment": sentiment,
            }
            for opinion, sentiment, target in sorted(triplets, key=lambda t: (t[2] or t[0], t))
        ]
    }
    for role, paired in ((TARGET, {t[2] for t in triplets}), (OPINION, {t[0] for t in triplets})):
        spans = {span for span, label in regions.values() if role_named(label) == role}
        if unpaired := sorted(spans - paired):
            labels[f"{role}s"] = [span_object(span, text) for span in unpaired]
    return labels


def relations_of(record: Record) -> tuple[dict[Region, str], list[Relation]]:
    """A checked record's regions, each with an ID, and its relations from target to opinion."""
    ids: dict[Region, str] = {}

    def id_of(span: Span, label: str) -> str:
        return ids.setdefault(Region(span, label), f"span{len(ids) + 1}")

    relations = []
    for target, opinion, sentiment, *_ in dict.fromkeys(listed_triplets(record)):
        if target is None:
            id_of(opinion, IMPLICIT + sentiment)
        else:
            ends = id_of(target, TARGET), id_of(opinion, OPINION)
            relations.append(Relation(ends, [sentiment]))
    for role in (TARGET, OPINION):
        for span in unpaired_spans(record, role):
            id_of(span, role)
    return ids, relations


def _triplet(
    text: str, regions: Mapping[object, Region], relation: Relation
) -> tuple[Span, str, Span | tuple[()]]:
    """Opinion, sentiment and target. An implicit target is empty, so that triplets sort."""
    if any(end not in regions for end in relation.ends):
        raise InputError("a relation leads to a span that is gone; delete the relation")
    ends = [regions[end] for end in relation.ends]
    spans = {role_named(label): span for span, label in ends}
    names = " and ".join(f"{text[slice(*span)]!r:.60} ({label:.60})" for span, label in ends)
    if spans.keys() != {TARGET, OPINION}:
        raise InputError(f"a relation joins {names}; it must join a {TARGET} and an {OPINION}")
    if len(relation.labels) != 1:
        raise InputError(
            f"the relation between {names} has {len(relation.labels)} labels; give it one sentiment"
        )
    return spans[OPINION], relation.labels[0], spans[TARGET]
