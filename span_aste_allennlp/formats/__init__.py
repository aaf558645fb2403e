"""File formats, to and from records."""

from span_aste_allennlp.formats.columns import Column
from span_aste_allennlp.formats.entries import Located
from span_aste_allennlp.formats.labelled import read_labelled
from span_aste_allennlp.formats.output import whole_file
from span_aste_allennlp.formats.spreadsheet import write_csv
from span_aste_allennlp.formats.table import read_table
from span_aste_allennlp.formats.texts import read_texts
from span_aste_allennlp.formats.writers import write_jsonl

__all__ = [
    "Column",
    "Located",
    "read_labelled",
    "read_table",
    "read_texts",
    "whole_file",
    "write_csv",
    "write_jsonl",
]
