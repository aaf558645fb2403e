"""Kinds of file that are refused by name, so that their markup is never read as reviews."""

import re

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.formats.files.source import Source

_REMEDY = "copy its texts into a spreadsheet, or save it as plain text with one on each line"
_BINARY = {
    "a PDF document": re.compile(rb"\s*%PDF-"),
    "an RTF document": re.compile(rb"(?:\xef\xbb\xbf)?\s*\{\\rtf"),
    "an image": re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a"),
    "an SPSS file": re.compile(rb"\$FL[23]@"),
    "an SQLite database": re.compile(rb"SQLite format 3\0"),
}
_ARCHIVE = re.compile(rb".{257}ustar[ \0]|7z\xbc\xaf|Rar!\x1a", re.DOTALL)
# Parts that the zip or OLE container of each kind names.
_OFFICE_PARTS = {
    b"word/document.xml": "a Word document",
    "WordDocument\0".encode("utf-16-le"): "a Word document",
    b"application/vnd.oasis.opendocument.text": "an OpenDocument text",
    b"ppt/presentation.xml": "a PowerPoint presentation",
    b"Index/Document.iwa": "a Pages or Numbers document",
}
_WORKBOOK_PARTS = (b"xl/workbook.", "Workbook\0".encode("utf-16-le"))
_HTML = re.compile(
    r"<!doctype html|<(?:html|head|body|meta|title|table|script|style)\b|\AMIME-Version:", re.I
)
# A review may begin with a simple tag, or with <3.
_XML = re.compile(r"<[?!]|<(?!(?:a|b|br|em|i|p|span|strong|u)\b)([A-Za-z][\w:.-]*+)[^<>]*+>")


def refuse_binary(source: Source) -> None:
    if _ARCHIVE.match(source.first_bytes):
        raise InputError(f"{source.name} is an archive; unpack it, and name a file inside it")
    for kind, signature in _BINARY.items():
        if signature.match(source.first_bytes):
            raise _refusal(source.name, kind)


def refuse_office_document(name: str, data: bytes) -> None:
    if not any(part in data for part in _WORKBOOK_PARTS):
        for part, kind in _OFFICE_PARTS.items():
            if part in data:
                raise _refusal(name, kind)


def refuse_markup(source: Source) -> None:
    start = "\n".join(line[:1000] for line in source.filled_head)
    opening = _XML.match(start)
    # A lone "<sigh>" opens no document: its line goes on with words, and nothing closes.
    is_markup = opening and (
        opening[1] is None or "</" in start or start[opening.end() :].lstrip().startswith("<")
    )
    is_html = _HTML.search(start) if is_markup else _HTML.match(start)
    if is_html or source.suffix in (".html", ".htm"):
        raise _refusal(source.name, "an HTML page")
    if is_markup or source.suffix == ".xml":
        raise _refusal(source.name, "an XML or HTML document")


def _refusal(name: str, kind: str) -> InputError:
    return InputError(f"{name} is {kind}, which cannot be read; {_REMEDY}")
