"""The XML of SemEval 2014, 2015 and 2016, which marks targets and categories but no opinions."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from span_aste_allennlp.errors import InputError
from span_aste_allennlp.formats.files.entries import Located, expecting
from span_aste_allennlp.formats.labelled.finding import NOT_FOUND, Finder
from span_aste_allennlp.formats.labelled.job import Items, Job, Unreviewed, record_of
from span_aste_allennlp.records import Record, Span, Triplet

_ROOT = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:Reviews|sentences)[\s>]")
_SHAPE = 'a SemEval label has a "polarity", and whole-number "from" and "to" if it has a target'
_OUT_OF_SCOPE = "a sentence was left out, since it is marked OutOfScope and so has no labels"
_TERMS, _CATEGORIES = "aspectTerms/aspectTerm", "aspectCategories/aspectCategory"
_OPINIONS = "Opinions/Opinion"


def recognises(line: str) -> bool:
    return _ROOT.match(line) is not None


def read(lines: Items, job: Job) -> Iterator[Located]:
    root, places = _tree(lines, job.name)

    def has(path: str) -> bool:
        return root.find(f".//{path}") is not None

    if not has("sentence/text"):
        raise InputError(
            f"{job.name}: this XML is not SemEval's, whose <sentence> elements each hold a <text>; "
            "export it as CSV or JSON"
        )
    if job.needs_labels and not any(map(has, (_TERMS, _CATEGORIES, _OPINIONS))):
        raise InputError(f"{job.name} holds sentences but no labels; give the gold file")
    has_targets = has(_TERMS) or has(f"{_OPINIONS}[@target]")

    def parse(unit: Element) -> Record:
        text = " ".join("".join(part.itertext()) for part in unit.iter("text"))
        own = {"id": name} if (name := unit.get("id") or unit.get("rid")) else {}
        if unit.get("OutOfScope", "").upper() == "TRUE":
            return Unreviewed(own | {"text": text}, _OUT_OF_SCOPE)
        if not job.needs_labels:
            return own | {"text": text}
        with expecting(_SHAPE):
            record = own | record_of(text, _triplets(unit, text, job, has_targets))
        record["unlabelled"] = ["opinion"] if has_targets else ["opinion", "target"]
        # 2014 does not say which of a sentence's terms belongs to which of its categories.
        if has_targets and (categories := unit.findall(_CATEGORIES)):
            record["sentence_categories"] = [category.attrib for category in categories]
        return job.without_conflicts(record)

    # The second subtask of 2016 labels whole reviews.
    units = root.iter("Review" if has("Review/Opinions") else "sentence")
    yield from job.parse_each(((unit, places[unit]) for unit in units), parse)


def _tree(lines: Items, name: str) -> tuple[Element, dict[Element, str]]:
    """The document, and each element's place."""
    builder, parser = TreeBuilder(), expat.ParserCreate()
    places: dict[Element, str] = {}

    def start(tag: str, attributes: dict[str, str]) -> None:
        places[builder.start(tag, attributes)] = f"{name}, line {parser.CurrentLineNumber}"

    def refuse_doctype(*_: object) -> None:
        # Only a DOCTYPE can declare entities, which may expand without bound or name other files.
        raise InputError(
            f"{name}, line {parser.CurrentLineNumber}: a DOCTYPE is not read; remove it"
        )

    parser.StartElementHandler, parser.EndElementHandler = start, builder.end
    parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = builder.data, refuse_doctype
    document = "\n".join(line for line, _ in lines)
    # Blank lines are allowed before the root, but not before a declaration.
    document = re.sub(r"\A(\s*)<\?xml[^>\n]*>", r"\1", document)
    try:
        parser.Parse(document, True)
    except expat.ExpatError as error:
        raise InputError(
            f"{name}, line {error.lineno}: not valid XML ({expat.ErrorString(error.code)}); "
            "correct it, or check that the file is whole"
        ) from None
    return builder.close(), places


def _triplets(unit: Element, text: str, job: Job, has_targets: bool) -> Iterator[Triplet]:
    finder = Finder(text)
    paths = (_OPINIONS, _TERMS if has_targets else _CATEGORIES)
    for label in (label.attrib for path in paths for label in unit.findall(path)):
        phrase = label.get("target", label.get("term", "NULL"))
        target: Span | None = None
        if phrase != "NULL":
            start, end = target = int(label["from"]), int(label["to"])
            if not phrase.strip() or start < 0 or text[start:end] != phrase or end > len(text):
                # The phrase is the surer of the two.
                target = min(finder.places(phrase), key=lambda s: abs(s[0] - start), default=None)
                if target is None:
                    job.remark(NOT_FOUND)
                    continue
        yield Triplet(target, None, label["polarity"], label.get("category"))
