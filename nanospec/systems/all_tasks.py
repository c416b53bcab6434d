"""Sets up a comparison of systems, and runs it on each selected task."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial

from nanospec.core.errors import NanospecError
from nanospec.core.report import Report
from nanospec.core.wording import choose_from, quoted
from nanospec.pipeline.catalogue import Catalogue
from nanospec.spec.tasks import Task
from nanospec.systems.one_task import Contest, ScoredTask, System, score_task
from nanospec.systems.runs import RunSystem
from nanospec.systems.standings import Settings

NOTHING_SCORED = "nothing was scored, because the specs have errors"


def check_name(name: object) -> str:
    if not isinstance(name, str) or not name.strip():
        raise NanospecError(f"a system's name is {name!r}; give a text that is not blank")
    return name


def contest_of(
    catalogue: Catalogue,
    systems: Mapping[str, System],
    settings: Mapping[str, Settings],
    baseline: str | None,
    metrics: tuple[str, ...],
    losses: int,
    seed: int,
) -> Contest:
    """Sets up a comparison. The first of several systems is the default baseline. A subset keeps its name unless a
    system has it."""
    for what, count in (("seed", seed), ("number of losses", losses)):
        if not isinstance(count, int) or count < 0:
            raise NanospecError(f"the {what} is {count!r}; give a whole number, 0 or more")
    references = {subset: subset for task in catalogue.tasks for subset in task.subsets}
    for subset in references:
        while references[subset] in systems:
            references[subset] += " (reference)"
    names = [*systems, *references.values()]
    if baseline is not None and baseline not in names:
        raise NanospecError(f"the baseline {quoted(baseline)} is no system or subset; {choose_from(baseline, names)}")
    baseline = baseline or (names[0] if len(systems) > 1 else None)
    settings = {name: settings.get(name, {"kind": "run"}) for name in systems}
    return Contest(systems, settings, references, metrics, losses, baseline, seed)


def score_runs(
    catalogue: Catalogue, contest: Contest, systems: Mapping[str, RunSystem], strict: bool
) -> tuple[dict[Task, ScoredTask], Report]:
    report = Report([*catalogue.data_findings(strict), *(fault for each in systems.values() for fault in each.faults)])
    absences = {name: each.absence for name, each in systems.items()}
    without = (task for task in catalogue.tasks if systems and not any(task in each.runs for each in systems.values()))
    return score_tasks(catalogue, contest, report, dict.fromkeys(without, absences)), report


def score_tasks(
    catalogue: Catalogue,
    contest: Contest,
    report: Report,
    left_out: Mapping[Task, Mapping[str, str]],
    jobs: int = 1,
    scheduler: str | None = None,
) -> dict[Task, ScoredTask]:
    """`left_out` has each system's reason for each task that none has an answer to. Its data is not read."""
    tasks = [task for task in catalogue.tasks if task not in left_out]
    done = catalogue.each(partial(score_task, contest), report, "Scoring", jobs, scheduler, tasks)
    return {task: done.get(task) or ScoredTask({**left_out[task]}) for task in catalogue.tasks}
