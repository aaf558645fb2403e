"""The organisers' two baselines. Each gives the words that it takes for the target."""

from collections.abc import Callable

from span_aste_allennlp.sarcasm.answers import words_in

_PERSONAL = "i me you he him she her it we us they them"
_POSSESSIVE = "my mine your yours his hers its our ours their theirs"
_REFLEXIVE = "myself yourself himself herself itself ourselves yourselves themselves"
_PRONOUNS = frozenset(f"{_PERSONAL} {_POSSESSIVE} {_REFLEXIVE}".split())

BASELINES: dict[str, Callable[[str], list[str]]] = {
    "outside": lambda _: [],
    "pronouns": lambda text: [word for word in words_in(text) if word in _PRONOUNS],
}
