"""Puts the contents, the script and the styles into one HTML file."""

from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from string import Template

from span_aste_allennlp.formats.files.json_items import to_json
from span_aste_allennlp.records import Record


def asset(name: str) -> str:
    return files(__package__).joinpath("assets", name).read_text(encoding="utf-8")


def page_of(contents: Record) -> str:
    """Users' text is only ever JSON here, and the script shows it only as text."""
    script = asset("page.js")
    return Template(asset("page.html")).substitute(
        style=asset("highlight.css") + asset("page.css"),
        contents=to_json(contents).replace("<", "\\u003c"),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )
