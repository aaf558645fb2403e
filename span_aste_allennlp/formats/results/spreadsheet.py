"""CSV for spreadsheets: a row for each triplet, and one for a record that has none."""

import csv
import pickle
import re
import tempfile
from collections.abc import Iterable
from typing import Any, TextIO

from span_aste_allennlp.formats.files.entries import free_name
from span_aste_allennlp.formats.files.json_items import to_json
from span_aste_allennlp.formats.files.source import notes
from span_aste_allennlp.records import ErrorRecord, Record, text_of, token_spans
from span_aste_allennlp.triplets.listed import listed_items, unpaired_spans

_TRIPLET_COLUMNS = (
    *("target", "opinion", "sentiment", "confidence"),
    *("target_start", "target_end", "opinion_start", "opinion_end"),
)
_OCCASIONAL_COLUMNS = ("unpaired_targets", "unpaired_opinions", "target_words", "error")
_LATER_COLUMNS = ("aspect_category", "evidence_sentence")
_LABEL_KEYS = ("triplets", "targets", "opinions", "target_words")
_EXCEL_CELL_LIMIT = 32_767
_FORMULA = re.compile(r"[\t\r]|\s*[=+@-]")
_NUMBER = re.compile(r"-\d+([.,]\d+)?")

Cells = dict[str, Any]


def write_csv(records: Iterable[Record], stream: TextIO) -> None:
    """The last record may bring a new column, so rows wait on disk until the header is known."""
    own_keys: Cells = {}
    added_keys: set[str] = set()
    count = 0
    with tempfile.TemporaryFile() as spool:
        for record in records:
            own, added, triplets = _split(record)
            own_keys |= dict.fromkeys(own)
            added_keys.update(added, *(later for _, later in triplets))
            pickle.dump((own, added, triplets), spool)
            count += 1
        occasional = [key for key in _OCCASIONAL_COLUMNS if key in added_keys]
        last = [key for key in _LATER_COLUMNS if key in added_keys]
        # Without the byte-order mark Excel reads UTF-8 as the local code page.
        stream.write("\ufeff")
        writer = csv.writer(stream)
        writer.writerow(_header(list(own_keys), [*_TRIPLET_COLUMNS, *occasional, *last]))
        spool.seek(0)
        for number in range(1, count + 1):
            own, added, triplets = pickle.load(spool)
            before = [safe_cell(own.get(key)) for key in own_keys]
            after = [safe_cell(added.get(key)) for key in occasional]
            first, *others = (
                (cells, [later.get(key) for key in last])
                for cells, later in triplets or [([""] * len(_TRIPLET_COLUMNS), {})]
            )
            writer.writerow(before + first[0] + after + first[1])
            if max(map(len, before + after), default=0) > _EXCEL_CELL_LIMIT:
                notes.warning("record %d has a cell that is too long for Excel", number)
                # Repeating such a cell would make the output grow as its square.
                before, after = _short_cells(before), _short_cells(after)
            writer.writerows(before + cells + after + later for cells, later in others)


def _split(record: Record) -> tuple[Cells, Cells, list[tuple[list[Any], Cells]]]:
    """The user's own cells, those added once for the record, and each triplet's."""
    if isinstance(record, ErrorRecord):
        return {}, {"error": record["error"]}, []
    text = text_of(record)
    own = {key: value for key, value in record.items() if key not in _LABEL_KEYS} | {"text": text}
    if token_spans(record) is not None:
        del own["tokens"]
    added = {
        f"unpaired_{role}s": "; ".join(f"{text[start:end]} [{start}:{end}]" for start, end in spans)
        for role in ("target", "opinion")
        if (spans := unpaired_spans(record, role))
    }
    if "target_words" in record:
        added["target_words"] = " ".join(record["target_words"])
    items = listed_items(record)
    return own, added, [(_triplet_cells(item, text), _later_cells(item, text)) for item in items]


def _triplet_cells(triplet: Record, text: str) -> list[Any]:
    spans = [triplet["target"], triplet["opinion"]]
    return [
        *(span and safe_cell(text[span["start"] : span["end"]]) for span in spans),
        safe_cell(triplet["sentiment"]),
        triplet.get("confidence"),
        *(span and span[edge] for span in spans for edge in ("start", "end")),
    ]


def _later_cells(triplet: Record, text: str) -> Cells:
    cells, sentence = {}, triplet.get("sentence")
    if triplet.get("category") is not None:
        cells["aspect_category"] = safe_cell(triplet["category"])
    if isinstance(sentence, dict):
        end = min(sentence["end"], sentence["start"] + _EXCEL_CELL_LIMIT - 1)
        cells["evidence_sentence"] = safe_cell(text[sentence["start"] : end])
    return cells


def _header(own: list[str], added: list[str]) -> list[str]:
    names = [free_name(name, {*own, *added}) if name in added else name for name in own]
    return [safe_cell(name) for name in names + added]


def safe_cell(value: object) -> str:
    """An apostrophe goes before text that a spreadsheet would run as a formula."""
    if not isinstance(value, str):
        return "" if value is None else to_json(value)
    return f"'{value}" if _FORMULA.match(value) and not _NUMBER.fullmatch(value) else value


def _short_cells(cells: list[str]) -> list[str]:
    return [cell if len(cell) <= _EXCEL_CELL_LIMIT else "" for cell in cells]
