"""Runs a job on each task's data, wherever the work is spread."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import TypeVar

from nanospec.core.errors import UnavailableError
from nanospec.core.parallel import Failure, run_all
from nanospec.spec.tasks import Group, Task
from nanospec.tables.roots import group_root

Outcome = TypeVar("Outcome")


def run_on_data(
    work: Mapping[Task, Callable[[Path], Outcome]],
    skipped: Callable[[Task, str], Outcome],
    description: str,
    *,
    data: Path | None,
    jobs: int,
    scheduler: str | None,
) -> tuple[dict[Task, Outcome], str | None]:
    """Each task's outcome, in order, and what went wrong with the first that crashed.

    A job gets its task's data root. `skipped` gives the outcome, from the reason, of a task with no root or a crash.
    """
    roots: dict[Group, Path | str] = {}
    for group in dict.fromkeys(task.group for task in work):
        try:
            roots[group] = group_root(group, data)
        except UnavailableError as error:
            roots[group] = str(error)
    calls = {task: partial(job, root) for task, job in work.items() if isinstance(root := roots[task.group], Path)}
    done = dict(zip(calls, run_all(list(calls.values()), description, jobs=jobs, scheduler=scheduler), strict=True))
    outcomes, problem = {}, None
    for task in work:
        outcome = done[task] if task in done else skipped(task, str(roots[task.group]))
        if isinstance(outcome, Failure):
            problem = problem or f"{task.id} could not be finished: {outcome.reason}"
            outcome = skipped(task, outcome.reason)
        outcomes[task] = outcome
    return outcomes, problem
