"""Runs the rules that need a task's data. This is the unit of work that `--jobs` spreads."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from nanospec.core.errors import InputError, UnavailableError
from nanospec.core.findings import Finding
from nanospec.core.report import Result
from nanospec.scoring.comparison import declared_figures
from nanospec.spec.tasks import Subset, Task
from nanospec.tables.dataset import TaskData, load_stored_lists, load_task_data
from nanospec.tables.measure import measure_counts
from nanospec.validators.lists import StoredSubset
from nanospec.validators.registry import data_rules, integrity_rules, list_figure_rules, list_rules
from nanospec.validators.waivers import Skipped, apply_waivers


@dataclass
class DataOutcome:
    """`findings` are as the rules gave them; waivers are applied later."""

    findings: list[Finding] = field(default_factory=list)
    results: list[Result] = field(default_factory=list)
    skipped: Skipped = frozenset()


@cache
def _rules_that_need_data() -> Skipped:
    names = integrity_rules.names | data_rules.names | list_rules.names | list_figure_rules.names
    return frozenset((name, None) for name in names)


def not_checked(task: Task, reason: str, findings: list[Finding] | None = None) -> DataOutcome:
    result = Result(task.id, None, "data", "not_run", reason=reason)
    return DataOutcome(findings or [], [result], _rules_that_need_data())


def check_data(task: Task, root: Path) -> DataOutcome:
    try:
        data = load_task_data(root, task.name)
    except UnavailableError as error:
        return not_checked(task, str(error))
    except InputError as error:
        return not_checked(task, "its data cannot be read; see the findings", error.attributed(task.id))
    findings = integrity_rules.run(task.id, data) + data_rules.run(task.id, task, data)
    declared = task.spec.counts.model_dump(exclude_none=True)
    measured: dict[str, float] = {key: count for key, count in measure_counts(data).items() if key in declared}
    outcome = DataOutcome(findings, [_result(task, None, findings, declared, measured)])
    for subset in task.subsets.values():
        _check_lists(task, data, subset, outcome)
    return outcome


def _check_lists(task: Task, data: TaskData, subset: Subset, outcome: DataOutcome) -> None:
    try:
        lists = StoredSubset(task, data, subset, load_stored_lists(data.root, subset.table, task.name))
        if not data.positives:
            raise UnavailableError("no query has a positive, so the lists cannot be scored")
    except (UnavailableError, InputError) as error:
        reason = str(error)
        if isinstance(error, InputError):
            outcome.findings += error.attributed(task.id, subset.name)
            reason = "the stored lists cannot be read; see the findings"
        outcome.results.append(Result(task.id, subset.name, "lists", "not_run", reason=reason))
        outcome.skipped |= {(name, subset.name) for name in list_rules.names | list_figure_rules.names}
        return
    findings = list_rules.run(task.id, lists) + list_figure_rules.run(task.id, lists)
    profile = task.spec.profiles.get(subset.name)
    declared = {key: float(figure) for key, figure in declared_figures(profile).items()} if profile else {}
    outcome.findings += findings
    outcome.results.append(_result(task, subset.name, findings, declared, lists.measured.figures))


def _result(
    task: Task, subset: str | None, findings: list[Finding], declared: dict[str, float], measured: dict[str, float]
) -> Result:
    errors = apply_waivers(task, [finding for finding in findings if finding.severity == "error"])
    faults = errors.findings or [waived.finding for waived in errors.waived]
    return Result(
        task.id,
        subset,
        "lists" if subset else "data",
        "mismatch" if errors.findings else "waived" if errors.waived else "match",
        declared=declared,
        measured=measured,
        reason=f"see the findings of {', '.join(sorted({finding.rule for finding in faults}))}" if faults else None,
    )
