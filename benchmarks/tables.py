"""Markdown tables, and their places in the docs."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


def rewrite(page: Path, tables: dict[str, str]) -> None:
    """Put each table between `<!-- name -->` and `<!-- end -->`, or at the end of the page."""
    text = page.read_text(encoding="utf-8") if page.exists() else ""
    for name, content in tables.items():
        block = f"<!-- {name} -->\n{content}\n<!-- end -->"
        old = re.search(f"<!-- {re.escape(name)} -->.*?<!-- end -->", text, re.DOTALL)
        text = text.replace(old[0], block) if old else f"{text}\n{block}\n"
    page.parent.mkdir(parents=True, exist_ok=True)
    page.write_text(text, encoding="utf-8")
