"""The steps of `validate`: the rules on specs, on data and on stored lists."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from nanospec.core.errors import UnavailableError
from nanospec.core.report import Report, Result, Status
from nanospec.pipeline.catalogue import Catalogue
from nanospec.pipeline.loaded_task import LoadedTask
from nanospec.pipeline.orphans import orphan_findings
from nanospec.scoring.comparison import declared_figures, on_basis
from nanospec.tables.measure import measure_counts
from nanospec.validators.lists import UNDECIDED
from nanospec.validators.locks import lock_findings
from nanospec.validators.profiles import declared_profiles
from nanospec.validators.rankings import range_rules
from nanospec.validators.registry import (
    group_rules,
    profile_rules,
    prose_rules,
    task_rules,
)
from nanospec.validators.waivers import apply_waivers


def validate_groups(catalogue: Catalogue) -> Report:
    """The settings, and the own figures of groups and collections."""
    report = Report.of(catalogue.settings)
    for group in catalogue.groups:
        figures = group_rules.run(None, group) + prose_rules.run(None, group) if group.whole else []
        report.include(apply_waivers(group, figures))
    report.findings += [each for group in catalogue.specs.whole_groups for each in orphan_findings(group)]
    for collection in catalogue.specs.collections:
        report.include(apply_waivers(collection, prose_rules.run(None, collection) if collection.whole else []))
    return report


def unloaded_results(catalogue: Catalogue) -> list[Result]:
    reason = "its spec, or its group's, has errors"
    return [Result(task, None, "data", "not_run", reason=reason) for task in catalogue.specs.unloaded]


def validate_task(loaded: LoadedTask) -> list[Result]:
    task = loaded.task
    # What the data shows comes first: it says which figure is wrong, where a relation only says that some conflict.
    results = check_against_data(loaded, task.subsets)
    loaded.note(lock_findings(task))
    relations = [finding for profile in declared_profiles(task) for finding in profile_rules.run(task.id, profile)]
    loaded.note(task_rules.run(task.id, task) + relations + prose_rules.run(task.id, task))
    return results


def check_against_data(loaded: LoadedTask, subsets: Iterable[str]) -> list[Result]:
    data = _checked(loaded, None)
    return [data, *(_checked(loaded, name) for name in subsets if data.measured)]


def _checked(loaded: LoadedTask, subset: str | None) -> Result:
    task, check = loaded.task, "lists" if subset else "data"
    try:
        report = loaded.check_lists(subset) if subset else loaded.check_data()
    except UnavailableError as error:
        return Result(task.id, subset, check, "not_run", reason=str(error))
    if subset:
        declared = {key: float(figure) for key, figure in declared_figures(task.spec.profiles.get(subset)).items()}
        measured = loaded.stored(subset).measured.figures
    else:
        declared = task.spec.counts.model_dump(exclude_none=True)
        measured = {key: count for key, count in measure_counts(loaded.data).items() if key in declared}
    faults = report.errors or [each.finding for each in report.waived if each.finding.severity == "error"]
    status: Status = "mismatch" if report.errors else "waived" if faults else "match"
    reason = f"see the findings of {', '.join(sorted({finding.rule for finding in faults}))}" if faults else None
    result = Result(task.id, subset, check, status, declared=declared, measured=measured, reason=reason)
    if subset and not faults and (stored := loaded.stored(subset)).judged.basis != "exact":
        if stored.undecided:
            return replace(result, status="not_run", reason=UNDECIDED)
        result = on_basis(result, stored.judged, stored.tolerance)
        loaded.note(range_rules.run(task.id, task, result) if result.range else ())
    return result
