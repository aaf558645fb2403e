"""Labelled spans and the relations between them, as annotation tools hold triplets."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.records import (
    ROLES,
    Record,
    Span,
    Triplet,
    span_object,
    span_of,
    text_of,
    triplet_object,
)
from span_aste_allennlp.triplets.listed import listed_triplets, unpaired_spans

TARGET, OPINION = ROLES
# A triplet with an implicit span is one region, labelled with one of these and a sentiment.
# The region is its opinion, its target or its sentence.
LONE_KINDS = ONLY_OPINION, ONLY_TARGET, ONLY_SENTENCE = ("implicit", "target", "sentence")
CATEGORY = "category:"  # goes before a category's name, in a label of its own or after another
_ROLES = {TARGET: TARGET, "aspect": TARGET, OPINION: OPINION}


class Region(NamedTuple):
    span: Span
    label: str
    categories: tuple[str, ...] = ()


class Relation(NamedTuple):
    ends: tuple[object, object]  # the IDs of two regions, in either order
    labels: list[str]


def is_our_label(label: object) -> bool:
    return _role(label) is not None or _lone(str(label)) is not None


def own_keys(record: Record) -> Record:
    """The record without its labels."""
    return {k: value for k, value in record.items() if k not in ("triplets", "targets", "opinions")}


def triplets_from_relations(
    text: str, regions: Mapping[object, Region], relations: Iterable[Relation]
) -> list[Triplet]:
    """In reading order, so that two people's labels can be compared."""
    triplets = {t for relation in relations for t in _related(text, regions, relation)}
    for span, label, categories in regions.values():
        if lone := _lone(label):
            kind, rest = lone
            [sentiment], named = _split([rest])
            target, opinion, sentence = (
                span if kind == wanted else None
                for wanted in (ONLY_TARGET, ONLY_OPINION, ONLY_SENTENCE)
            )
            for category in (*categories, *named) or (None,):
                triplets.add(Triplet(target, opinion, sentiment, category, sentence))
        elif _role(label) is None:
            raise InputError(
                f"{text[slice(*span)]!r:.60} has the label {label!r:.60}; label spans "
                f"{TARGET} or {OPINION}, and give the sentiment to the relation between them"
            )
    return sorted(
        triplets,
        key=lambda t: (t.target or t.opinion or t.sentence, t.opinion or (), t[2], t[3] or ""),
    )


def labels_object(text: str, regions: Iterable[Region], triplets: Sequence[Triplet]) -> Record:
    """A record's `triplets`, with `targets` and `opinions` if some are in no triplet."""
    labels: Record = {"triplets": [triplet_object(triplet, text) for triplet in triplets]}
    roles = [(_role(region.label), region.span) for region in regions]
    for role in ROLES:
        paired = {getattr(triplet, role) for triplet in triplets}
        if unpaired := sorted({span for found, span in roles if found == role} - paired):
            labels[f"{role}s"] = [span_object(span, text) for span in unpaired]
    return labels


def relations_of(record: Record) -> tuple[dict[Region, str], list[Relation]]:
    """A checked record's regions, each with an ID, and its relations from target to opinion."""
    ids: dict[Region, str] = {}

    def id_of(span: Span, label: str, categories: Iterable[str] = ()) -> str:
        return ids.setdefault(Region(span, label, tuple(categories)), f"span{len(ids) + 1}")

    points: dict[Triplet, dict[str, None]] = defaultdict(dict)
    for triplet in listed_triplets(record):
        sentence = None if triplet.target or triplet.opinion else triplet.sentence
        categories = points[triplet._replace(category=None, sentence=sentence)]
        if triplet.category is not None:
            categories[triplet.category] = None
    text, relations = text_of(record), []
    for (target, opinion, sentiment, _, sentence), categories in points.items():
        if target and opinion:
            labels = [sentiment, *(f"{CATEGORY} {category}" for category in categories)]
            relations.append(Relation((id_of(target, TARGET), id_of(opinion, OPINION)), labels))
        else:
            kind = ONLY_TARGET if target else ONLY_OPINION if opinion else ONLY_SENTENCE
            span = target or opinion or sentence or span_of({"start": 0, "end": len(text)}, text)
            id_of(span, f"{kind} {sentiment}", categories)
    for role in ROLES:
        for span in unpaired_spans(record, role):
            id_of(span, role)
    return ids, relations


def _role(label: object) -> str | None:
    return _ROLES.get(str(label).strip().lower())


def _lone(label: str) -> tuple[str, str] | None:
    """The kind of a region that is a whole triplet, and the rest of its label."""
    kind, _, rest = label.strip().partition(" ")
    return (kind.lower(), rest) if kind.lower() in LONE_KINDS and _split([rest])[0] else None


def _split(labels: Iterable[str]) -> tuple[list[str], list[str]]:
    """The sentiments and the categories that labels name."""
    parts = [label.partition(CATEGORY) for label in labels]
    return (
        [name for before, _, _ in parts if (name := before.strip(", "))],
        [name for _, _, after in parts if (name := after.strip())],
    )


def _related(text: str, regions: Mapping[object, Region], relation: Relation) -> Iterator[Triplet]:
    if any(end not in regions for end in relation.ends):
        raise InputError("a relation leads to a span that is gone; delete the relation")
    ends = [regions[end] for end in relation.ends]
    by_role = {_role(end.label): end for end in ends}
    names = " and ".join(f"{text[slice(*end.span)]!r:.60} ({end.label:.60})" for end in ends)
    if by_role.keys() != {TARGET, OPINION}:
        raise InputError(f"a relation joins {names}; it must join a {TARGET} and an {OPINION}")
    sentiments, categories = _split(relation.labels)
    if len(sentiments) != 1:
        raise InputError(
            f"the relation between {names} has {len(sentiments)} labels; give it one sentiment"
        )
    target, opinion = by_role[TARGET], by_role[OPINION]
    for category in categories or target.categories or opinion.categories or (None,):
        yield Triplet(target.span, opinion.span, sentiments[0], category)
