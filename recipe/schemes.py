"""The public sets' categories as lists like a user's: a few names, each with example words."""

import re
from collections import Counter, defaultdict

from span_aste_allennlp.records import Record
from span_aste_allennlp.triplets.categories import OTHER, Category

_MOST_CATEGORIES, _EXAMPLES, _FEWEST_TRIPLETS = 11, 5, 15
_CATCH_ALLS = {
    "miscellaneous",
    "other",
    "others",
    "misc",
    "polarity",
    "positive",
    "negative",
    "neutral",
}
_SAY_NOTHING = {"they", "them", "this", "this one", "are", "well", "good", "great", "perfect"}


def coarse_name(category: str, part: int) -> str:
    """One half of a name such as `FOOD#QUALITY` or `rooms design_features`."""
    halves = re.split("#" if "#" in category else " ", category.lower(), maxsplit=1)
    name = halves[part].replace("_", " ")
    return OTHER if name in _CATCH_ALLS else name


def renamed(records: list[Record], part: int) -> list[Record]:
    return [
        record
        | {
            "triplets": [
                item | {"category": coarse_name(item["category"], part)}
                for item in record["triplets"]
            ]
        }
        for record in records
    ]


def list_for(records: list[Record]) -> list[str]:
    """The commonest categories, each with the phrases that are most particular to it."""
    sizes: Counter[str] = Counter()
    phrases: dict[str, Counter[str]] = defaultdict(Counter)
    for item in (item for record in records for item in record["triplets"]):
        sizes[item["category"]] += 1
        for span in filter(None, (item["target"], item["opinion"])):
            if re.fullmatch(r"[a-z]{3,}( [a-z]+)?", phrase := span["text"].lower()):
                phrases[item["category"]][phrase] += 1
    totals = sum(phrases.values(), Counter())
    del sizes[OTHER]
    lines = []
    for name, size in sizes.most_common(_MOST_CATEGORIES):
        if size >= _FEWEST_TRIPLETS:
            own = phrases[name]
            ranked = sorted(own, key=lambda phrase: -(own[phrase] ** 3) / totals[phrase] ** 2)
            dull = {name, *_SAY_NOTHING}
            examples = [phrase for phrase in ranked if phrase not in dull][:_EXAMPLES]
            lines.append(str(Category(name, tuple(examples))))
    return lines


def with_lists(records: list[Record]) -> list[Record]:
    """Two records in three are sorted by what is judged, and the third by in what respect."""
    result = []
    for part, share in ((0, records[0::3] + records[1::3]), (-1, records[2::3])):
        listed = list_for(renamed(records, part))
        result += [record | {"category_list": listed} for record in renamed(share, part)]
    return result
