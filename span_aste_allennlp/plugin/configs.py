"""Configs and overrides. A nested override changes only the keys it names, unless one is `type`."""

from collections.abc import Iterator
from typing import Any

from allennlp.common import Params
from allennlp.common.params import parse_overrides

from span_aste_allennlp.errors import InputError


def read_config(path: str, changes: str) -> Params:
    try:
        return Params.from_file(path, read_overrides(changes, Params.from_file(path).params))
    except (RuntimeError, ValueError) as error:
        raise InputError(f"{path} or its overrides: {error}".strip()) from None


def read_overrides(changes: str, config: dict[str, Any] | None = None) -> dict[str, Any]:
    """Overrides with dotted keys. A block that `config` lacks is added whole."""
    try:
        return dict(_dotted(parse_overrides(changes), config))
    except (RuntimeError, AttributeError) as error:
        example = "{'trainer.num_epochs': 3}"
        raise InputError(f"write overrides as one object, like {example} ({error})") from None


def refuse_unknown(block: str, settings: dict[str, Any]) -> None:
    """AllenNLP hands unknown keys to a constructor that takes `**kwargs`."""
    if settings:
        raise InputError(f"{block} has no setting {next(iter(settings))!r}; check its spelling")


def _dotted(changes: dict[str, Any], config: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in changes.items():
        old = config
        for part in key.split("."):
            old = old.get(part) if isinstance(old, dict) else None
        can_merge = config is None or isinstance(old, dict)
        if can_merge and isinstance(value, dict) and "type" not in value:
            yield from _dotted(value, old, f"{prefix}{key}.")
        else:
            yield prefix + key, value
