"""`compare`: named systems and the references in one table, against a baseline."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from nanospec.core.errors import NanospecError
from nanospec.core.files import Paths, StrPath
from nanospec.pipeline.catalogue import Catalogue
from nanospec.scoring.measures import checked_metrics
from nanospec.spec.selection import Choices
from nanospec.systems.all_tasks import NOTHING_SCORED, check_name, contest_of, score_runs
from nanospec.systems.comparing import compared
from nanospec.systems.comparison import Comparison
from nanospec.systems.runs import Runs, RunSystem, run_systems


def compare(
    paths: Paths,
    systems: Mapping[str, Runs],
    *,
    baseline: str | None = None,
    metrics: str | Sequence[str] | None = None,
    losses: int = 0,
    data: StrPath | None = None,
    seed: int = 0,
    strict: bool = False,
    language: Choices = (),
    family: Choices = (),
) -> Comparison:
    """Compare several systems and the references. `systems` maps each name to runs, or to a result of `evaluate`.

    Runs may have any form that `score` takes. `baseline` names the system or subset that the others are tested against.
    It defaults to the first of several systems, or else to the first subset. `metrics` takes ir-measures' names.
    `losses` is the number of queries to show, for each task, on which a system loses most.
    """
    if not isinstance(systems, Mapping):
        raise NanospecError("the systems have no names; give them as {name: runs}")
    asked, catalogue = checked_metrics(metrics), Catalogue(paths, data)
    if catalogue.faults:
        return Comparison(findings=catalogue.faults, problem=NOTHING_SCORED)
    catalogue.narrow(language, family)
    if not systems and not any(task.subsets for task in catalogue.tasks):
        raise NanospecError("there is nothing to compare; add --system NAME=RUNS")
    named: dict[str, RunSystem] = {}
    for name, runs in systems.items():
        named |= run_systems(check_name(name), runs, catalogue.tasks)
    contest = contest_of(catalogue, named, {}, baseline, asked, losses, seed)
    contest = replace(contest, baseline=contest.baseline or next(iter([*contest.references.values(), *named])))
    return compared(Comparison, catalogue, contest, *score_runs(catalogue, contest, named, strict), strict)
