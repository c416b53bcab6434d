"""What `score`, `evaluate` and `compare` share: runs the systems on each task, and says what the figures leave out."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from functools import partial

from nanospec.core.errors import NanospecError
from nanospec.core.report import Report
from nanospec.core.wording import some_of
from nanospec.pipeline.catalogue import Catalogue
from nanospec.spec.tasks import Task
from nanospec.systems.one_task import Contest, Measured, ScoredTask, score_task

NOTHING_SCORED = "nothing was scored, because the specs have errors"
NONE_COULD_BE = "no task could be scored; each result gives its reason"


def check_counts(seed: object, losses: object) -> None:
    for name, count in (("seed", seed), ("number of losses", losses)):
        if not isinstance(count, int) or count < 0:
            raise NanospecError(f"the {name} is {count!r}; give a whole number, 0 or more")


def check_name(name: object) -> str:
    if not isinstance(name, str) or not name.strip():
        raise NanospecError(f"a system's name is {name!r}; give a text that is not blank")
    return name


def reference_names(catalogue: Catalogue, taken: Collection[str]) -> dict[str, str]:
    """A subset stands under its own name, unless a system has that."""
    names = {subset: subset for task in catalogue.tasks for subset in task.subsets}
    for subset in names:
        while names[subset] in taken:
            names[subset] += " (reference)"
    return names


def score_tasks(
    catalogue: Catalogue,
    contest: Contest,
    report: Report,
    left_out: Mapping[Task, str],
    jobs: int = 1,
    scheduler: str | None = None,
) -> dict[Task, ScoredTask]:
    """`left_out` has the reason for each task that no system has an answer to. Its data is not read."""
    tasks = [task for task in catalogue.tasks if task not in left_out]
    done = catalogue.each(partial(score_task, contest), report, "Scoring", jobs, scheduler, tasks)
    return {
        task: done.get(task) or ScoredTask(dict.fromkeys(contest.systems, left_out[task])) for task in catalogue.tasks
    }


def notes_on(tasks: Mapping[Task, ScoredTask], contest: Contest) -> list[str]:
    notes = []
    if "ndcg@10" in contest.metrics and (graded := [task.id for task, scored in tasks.items() if scored.graded]):
        notes.append(
            f"The grades of {some_of(graded)} were flattened: like the references' figure, this nDCG@10 has binary "
            "gain. For the one that weighs grades, give --metric nDCG@10"
        )
    rows = (row for scored in tasks.values() for row in scored.rows.values() if isinstance(row, Measured))
    if tied := [str(row.tied_run) for row in rows if row.tied_run]:
        notes.append(
            f"Tied scores decided figures when `evaluate` made {some_of(tied)}. A run keeps the order that they had"
        )
    if contest.losses and not any(scored.losses for scored in tasks.values()):
        notes.append("There are no losses to show: no query scores below a baseline whose lists are at hand")
    return notes
