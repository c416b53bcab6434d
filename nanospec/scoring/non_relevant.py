"""Whether a task still has the non-relevant judgments that measures such as Bpref need."""

from __future__ import annotations

import logging
from collections.abc import Sequence

from nanospec.core.errors import UnavailableError
from nanospec.core.wording import counted, listed, quoted
from nanospec.spec.tasks import Task
from nanospec.tables.dataset import TaskData


def require_non_relevant(metrics: Sequence[str], task: Task, data: TaskData) -> None:
    """Where no record of the cut tells whether the source had any, their absence is only a warning."""
    source, cut, named = task.spec.source, task.lock.cut, listed(map(quoted, metrics))
    if any(row.grade <= 0 for row in data.judgment_rows) or (source and not source.limits):
        return
    if not cut:
        message = "%s has no judgment of grade 0 or less. If its source had some, %s will not agree with the source's"
        logging.getLogger("nanospec").warning(message, task.id, named)
    elif dropped := cut.dropped.get("non_positive_judgments"):
        has_no_room = source and source.limits and source.limits.negatives == "keep"
        setting = "room for their documents (`fill` and `max_documents`)" if has_no_room else "`negatives: keep`"
        raise UnavailableError(
            f"{named} cannot be measured, because the cut dropped the source's non-relevant judgments "
            f"({counted(dropped, 'row')}); choose another metric, or cut the task anew with {setting}"
        )
