"""A checked record's labels as its file lists them, where `labels_of` would merge them."""

from span_aste_allennlp.records import Record, Span, Triplet, span_of, text_of


def listed_triplets(record: Record) -> list[Triplet]:
    """The triplets in their order, repeats included."""
    text = text_of(record)
    return [
        Triplet(
            item["target"] and span_of(item["target"], text),
            span_of(item["opinion"], text),
            item["sentiment"],
        )
        for item in record.get("triplets", [])
        if item["opinion"] is not None
    ]


def unpaired_spans(record: Record, role: str) -> list[Span]:
    """The targets, or the opinions, that are in no triplet."""
    items = record.get("triplets", [])
    mentions = record.get(f"{role}s", []) + [item[role] for item in items if not item["opinion"]]
    if not mentions:
        return []
    text = text_of(record)
    paired = {getattr(triplet, role) for triplet in listed_triplets(record)}
    return sorted({span_of(mention, text) for mention in mentions if mention} - paired)
