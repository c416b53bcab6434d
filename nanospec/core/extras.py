"""Imports of optional dependencies, with the remedy when one is missing."""

from __future__ import annotations

import importlib
import importlib.util
from typing import Any

from nanospec.core.errors import UnavailableError


def require_extra(module: str, extra: str) -> None:
    """Fail unless `module` is installed, without importing it."""
    if importlib.util.find_spec(module.partition(".")[0]) is None:
        raise UnavailableError(
            f"{module.partition('.')[0]} is not installed; install nanospec with the `{extra}` extra "
            f"(in a checkout: `uv sync --extra {extra}`, or `pip install '.[{extra}]'`)"
        )


def import_extra(module: str, extra: str) -> Any:
    require_extra(module, extra)
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise UnavailableError(f"{module} cannot be imported ({error}); reinstall the `{extra}` extra") from error


def import_package(module: str) -> Any:
    """Imports another tool's package, which none of nanospec's extras installs."""
    package = module.partition(".")[0]
    if importlib.util.find_spec(package) is None:
        raise UnavailableError(f"{package} is not installed; run `pip install {package}`")
    return importlib.import_module(module)
