"""`--include-package`: a user's own modules, whose classes register as they are imported."""

import sys
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

from span_aste_allennlp.errors import InputError, needing_extra


def include_packages(names: Iterable[str], folder: Path) -> None:
    """Look in `folder` too, and take the submodules that `allennlp --include-package` takes."""
    for name in names:
        with needing_extra("train", "--include-package"):
            import_module("span_aste_allennlp.plugin")
        sys.path.insert(0, str(folder))
        try:
            _import_with_submodules(name)
        except (ImportError, SyntaxError) as error:
            raise InputError(
                f"cannot import {name} ({error}); --include-package takes the name of a module "
                "that is installed or in the working folder, without .py"
            ) from None
        finally:
            sys.path.remove(str(folder))


def _import_with_submodules(name: str) -> None:
    if not all(name.split(".")):
        raise ImportError("that is not a module's name")
    for submodule in iter_modules(getattr(import_module(name), "__path__", [])):
        if not submodule.name.startswith(("_", "test")):
            _import_with_submodules(f"{name}.{submodule.name}")
