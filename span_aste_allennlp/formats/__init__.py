"""File formats, to and from records."""

from span_aste_allennlp.formats.files.columns import Column
from span_aste_allennlp.formats.files.entries import Located
from span_aste_allennlp.formats.files.output import whole_file
from span_aste_allennlp.formats.files.table import read_table
from span_aste_allennlp.formats.labelled.reading import read_labelled
from span_aste_allennlp.formats.results.spreadsheet import write_csv
from span_aste_allennlp.formats.results.writers import write_jsonl
from span_aste_allennlp.formats.texts.reading import read_texts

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
