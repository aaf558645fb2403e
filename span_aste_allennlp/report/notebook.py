"""One record as HTML that needs no script, for a notebook."""

from html import escape
from itertools import pairwise

from span_aste_allennlp.records import Record, Triplet, text_of
from span_aste_allennlp.report.page import asset
from span_aste_allennlp.report.passages import SIGNS, Passages
from span_aste_allennlp.triplets.listed import listed_triplets


def record_html(record: Record) -> str:
    """The text, and the report's line for each triplet or a sarcasm model's answer."""
    text, passages = text_of(record), Passages(record)
    triplets = listed_triplets(record)
    lines = [_triplet_line(passages, triplet) for triplet in triplets]
    if "target_words" in record:
        lines.append(_line("sarcasm target", escape(" ".join(record["target_words"]))))
    whole = [0, len(text.rstrip())]
    if not any([edges[0], edges[-1]] == whole for edges, _ in map(passages.around, triplets)):
        lines.insert(0, _line("text", escape(text)))
    html = f"<style>{asset('highlight.css')}</style>{''.join(lines)}"
    # Half an emoji cannot be sent to a browser, and a notebook reads dollars as mathematics.
    return html.encode(errors="replace").decode().replace("$", "<span>$</span>")


def _triplet_line(passages: Passages, triplet: Triplet) -> str:
    edges, roles = passages.around(triplet)
    stretches = (
        f'<span class="{role}">{escape(passages.text[start:end])}</span>'
        for role, (start, end) in zip(roles, pairwise(edges), strict=True)
    )
    sentiment = triplet.sentiment
    tone = sentiment if sentiment in SIGNS else ""
    label = f"{SIGNS.get(sentiment, '')} {sentiment}".strip()
    return _line(label, "".join(stretches), tone, triplet.category)


def _line(label: str, html: str, tone: str = "", category: str | None = None) -> str:
    tag = f'<span class="category">{escape(category)}</span>' if category else ""
    return (
        f'<div class="aste-line {tone}"><span class="label">{escape(label)}</span>'
        f'<span class="passage" dir="auto">{html}</span>{tag}</div>'
    )
