"""The page for trying a text: a plain form, with no script."""

import json
from html import escape
from pathlib import Path
from string import Template
from urllib.parse import parse_qsl

from fastapi.responses import HTMLResponse

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.formats.categories import SHIPPED
from span_aste_allennlp.records import Record
from span_aste_allennlp.report.notebook import record_html
from span_aste_allennlp.server.messages import Query

_MAX_CHARACTERS = 10_000
_EXAMPLE = Query(texts=["The staff were friendly, but the soup was cold."])
_PAGE = Template(Path(__file__).with_name("page.html").read_text(encoding="utf-8"))
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'"


def parse_form(body: bytes) -> Query:
    try:
        form = dict(parse_qsl(body.decode(), keep_blank_values=True, max_num_fields=3))
        text = form["text"]
    except ValueError, KeyError:
        raise InputError("this address takes the page's form; send JSON to /extract") from None
    text = text.replace("\r\n", "\n")  # a form sends each line break as two characters
    if len(text) > _MAX_CHARACTERS:
        raise InputError(f"the page takes {_MAX_CHARACTERS:,} characters; send more to /extract")
    categories = form.get("categories") or None
    return Query(texts=[text], categories=categories, explicit_only="explicit_only" in form)


def page(query: Query = _EXAMPLE, record: Record | None = None) -> HTMLResponse:
    html = _PAGE.substitute(
        max_characters=_MAX_CHARACTERS,
        text=escape(query.records[0]["text"]),
        categories="".join(
            f"<option{' selected' * (name == query.categories)}>{name}</option>" for name in SHIPPED
        ),
        explicit_only=" checked" * query.explicit_only,
        result=_result(record) if record else "",
    )
    return HTMLResponse(html, headers={"Content-Security-Policy": _POLICY})


def _result(record: Record) -> str:
    note = "<p>No triplet was found.</p>" if record.get("triplets") == [] else ""
    source = escape(json.dumps(record, indent=2, ensure_ascii=False))
    details = f"<details><summary>The record</summary><pre>{source}</pre></details>"
    return record_html(record) + note + details
