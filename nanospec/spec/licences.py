"""What a task's declared licence says about its texts. Only the licence's name is read."""

from __future__ import annotations

import re

from nanospec.spec.tasks import Task

_NO_DERIVATIVES = re.compile(r"(?<![a-z])nd(?![a-z])|\bno[\W_]*deriv", re.IGNORECASE)
_GRANTS_NOTHING = re.compile(
    r"^\W*(unknown|none|n/?a|tbd|todo|unspecified|undeclared|unlicensed|no licen[cs]e|not \w+)\b"
    r"|proprietary|all rights reserved",
    re.IGNORECASE,
)


def licence_of(task: Task) -> str | None:
    return task.spec.licence or task.group.spec.licence


def is_licensed(task: Task) -> bool:
    """A `licence` such as "unknown" or "all rights reserved" is none."""
    licence = (licence_of(task) or "").strip()
    return bool(licence) and not _GRANTS_NOTHING.search(licence)


def forbids_derivatives(task: Task) -> bool:
    return _NO_DERIVATIVES.search(licence_of(task) or "") is not None
