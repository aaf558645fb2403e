"""The `allennlp` command, which a light install has too, but cannot run."""

import runpy
from importlib import import_module

from span_aste_allennlp.errors import needing_extra
from span_aste_allennlp.jobs.failures import plain_failures


def main() -> None:
    with plain_failures(), needing_extra("train", "allennlp"):
        for module in ("torch", "transformers", "allennlp.commands"):
            import_module(module)
    runpy.run_module("allennlp", run_name="__main__")
