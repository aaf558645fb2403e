"""Scores a file of predictions against a file of gold labels, for either task."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.formats import Located, read_labelled
from span_aste_allennlp.formats.labelled import sarcasm
from span_aste_allennlp.formats.labelled.job import Unreviewed
from span_aste_allennlp.records import Record, labels_of
from span_aste_allennlp.sarcasm.scoring import count_answer, sarcasm_metrics
from span_aste_allennlp.triplets.scoring import Counts, count_triplets, triplet_metrics

_REMEDY = "predict on the gold file itself, so that both have the same texts in the same order"


def score_files(
    gold: str | Path, predicted: str | Path, sentiments: Sequence[str]
) -> dict[str, float]:
    counts: Counts = Counter()
    if sarcasm.recognises(gold):
        for wanted, found in _paired_answers(gold, predicted):
            counts.update(count_answer(wanted["target_words"], found["target_words"]))
        return sarcasm_metrics(counts)
    for wanted, found in paired_triplets(gold, predicted, sentiments):
        labels = (labels_of(record, sentiments) for record in (wanted, found))
        counts.update(count_triplets(next(labels), next(labels), wanted["text"]))
    return triplet_metrics(counts)


def paired_triplets(
    gold: str | Path, predicted: str | Path, sentiments: Sequence[str]
) -> Iterator[tuple[Record, Record]]:
    wanted = read_labelled(gold, sentiments, keep_unreviewed=True)
    return _in_order(wanted, read_labelled(predicted, sentiments), gold, predicted)


def _paired_answers(gold: str | Path, predicted: str | Path) -> Iterator[tuple[Record, Record]]:
    """Records pair up in order. A submission has no texts, and its rows pair up by ID."""
    wanted, found = list(sarcasm.read_sarcasm(gold)), list(sarcasm.read_answers(predicted))
    if "text" in found[0].record:
        yield from _in_order(wanted, found, gold, predicted)
        return
    by_id: dict[str | None, Located] = {}
    for entry in found:
        if by_id.setdefault(sarcasm.id_of(entry.record), entry) is not entry:
            raise InputError(f"{entry.where}: this ID came before; give each comment one row")
    for record, where in wanted:
        if sarcasm.id_of(record) not in by_id:
            raise InputError(f"{where}: {predicted} has no row with this ID; add one")
        yield record, by_id.pop(sarcasm.id_of(record)).record
    for _, where in by_id.values():
        raise InputError(f"{where}: {gold} has no comment with this ID; remove the row")


def _in_order(
    wanted: Iterable[Located], found: Iterable[Located], gold: str | Path, predicted: str | Path
) -> Iterator[tuple[Record, Record]]:
    predictions = iter(found)
    second = next(predictions, None)
    for first in wanted:
        if isinstance(first.record, Unreviewed):
            # It has a prediction if the export was extracted from, and none if it was converted.
            if second and second.record.get("text") == first.record["text"]:
                second = next(predictions, None)
            continue
        if second is None:
            raise InputError(f"{first.where}: {predicted} ends before this record; {_REMEDY}")
        if second.record.get("text") != first.record["text"]:
            raise InputError(
                f"{second.where}: the text {second.record.get('text')!r:.80} differs from "
                f"{first.record['text']!r:.80} at {first.where}; {_REMEDY}"
            )
        yield first.record, second.record
        second = next(predictions, None)
    if second:
        raise InputError(f"{second.where}: {gold} ends before this record; {_REMEDY}")
