"""Added to AllenNLP by span_aste_allennlp: deferred imports and a quiet console."""

import importlib
import logging
import os
import sys
from typing import Any


class Deferred:
    """A module that is imported when first used, so that it is needed only by those who use it."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, attribute: str) -> Any:
        try:
            module = importlib.import_module(self._name)
        except ModuleNotFoundError as error:
            message = f"this part of AllenNLP needs the package that provides {error.name!r}"
            raise ModuleNotFoundError(f"{message}; install it with pip", name=error.name) from None
        return getattr(module, attribute)


def is_spacy_token(value: object) -> bool:
    tokens = sys.modules.get("spacy.tokens")
    return tokens is not None and isinstance(value, tokens.Token)


class LogFile(logging.FileHandler):
    """On a full disk it loses lines, where its base would print a traceback for each."""

    def __init__(self, path: str) -> None:
        super().__init__(path, encoding="utf-8", errors="backslashreplace")

    def handleError(self, record: logging.LogRecord) -> None:
        if not isinstance(sys.exception(), OSError):
            super().handleError(record)


def console_handler() -> logging.Handler:
    """Shows warnings and the plugin's messages. A run's `out.log` still gets everything."""
    verbose = "ALLENNLP_LOG_LEVEL" in os.environ or "ALLENNLP_DEBUG" in os.environ
    handler = logging.StreamHandler(sys.stderr)
    handler.addFilter(
        lambda record: (
            verbose
            or record.levelno >= logging.WARNING
            or record.name.startswith("span_aste_allennlp")
        )
    )
    return handler
