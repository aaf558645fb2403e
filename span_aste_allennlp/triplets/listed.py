"""A checked record's labels as its file lists them, where `labels_of` would merge them."""

from span_aste_allennlp.records import Record, Span, Triplet, span_of, text_of, triplet_of


def listed_items(record: Record) -> list[Record]:
    """The objects under `triplets`, but for those that only name a target."""
    return [item for item in record.get("triplets", []) if item["sentiment"]]


def listed_triplets(record: Record) -> list[Triplet]:
    """The triplets in their order, repeats included."""
    text = text_of(record)
    return [triplet_of(item, text) for item in listed_items(record)]


def unpaired_spans(record: Record, role: str) -> list[Span]:
    """The targets, or the opinions, that are in no triplet."""
    lone = [item[role] for item in record.get("triplets", []) if not item["sentiment"]]
    if not (mentions := record.get(f"{role}s", []) + lone):
        return []
    text = text_of(record)
    paired = {span_of(item[role], text) for item in listed_items(record) if item[role]}
    return sorted({span_of(mention, text) for mention in mentions if mention} - paired)
