"""What a task's declared licence says about its texts. Only the licence's name is read."""

from __future__ import annotations

import re

from nanospec.spec.tasks import Task

_NO_DERIVATIVES = re.compile(r"(?<![a-z])nd(?![a-z])|\bno[\W_]*deriv", re.IGNORECASE)
_GRANTS_NOTHING = re.compile(
    r"^\W*(unknown|unclear|none|n/?a|tbd|todo|unspecified|unstated|undeclared|unlicensed|no licen[cs]e|not \w+)\b"
    r"|^\W*(other|no)?\W*$|proprietary|all rights reserved|confidential|^(private|internal)\b|no redistribution",
    re.IGNORECASE,
)


def licence_of(task: Task) -> str | None:
    return task.spec.licence or task.group.spec.licence


def is_licensed(task: Task) -> bool:
    """Whether the task declares a real licence, and not a note such as "unknown" or "all rights reserved"."""
    return not _GRANTS_NOTHING.search((licence_of(task) or "").strip())


def forbids_derivatives(task: Task) -> bool:
    return _NO_DERIVATIVES.search(licence_of(task) or "") is not None
