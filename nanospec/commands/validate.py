"""`validate`: structure, figures against each other, and against whatever data is at hand."""

from __future__ import annotations

from functools import cache, partial

from nanospec.benchmark.jobs import run_on_data
from nanospec.benchmark.validation import DataOutcome, check_data, not_checked
from nanospec.core.errors import InputError
from nanospec.core.findings import Finding, capped
from nanospec.core.report import Report, Result, Waived
from nanospec.spec.loader import Paths, Specs, StrPath, load_specs
from nanospec.spec.records import load_records
from nanospec.spec.tasks import Group, Task
from nanospec.tables.roots import checked_data_folder
from nanospec.validators.profiles import declared_profiles
from nanospec.validators.registry import (
    RULES,
    catalogue_rules,
    group_rules,
    profile_rules,
    prose_rules,
    setting_rules,
    task_rules,
)
from nanospec.validators.waivers import apply_waivers, stale_waivers

_UNLOADED = "its spec, or its group's, has errors"


def validate(
    paths: Paths = "specs",
    *,
    data: StrPath | None = None,
    require_data: bool = False,
    schema: bool = False,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Report:
    """Check specs against themselves, each other, and the data and stored lists that are at hand."""
    data_folder = checked_data_folder(data)
    specs = load_specs(paths)
    report = Report(tasks=len(specs.tasks) + len(specs.unloaded), strict=require_data)
    report.findings = (
        specs.findings + catalogue_rules.run(None, specs.groups) + (_against_schema(specs) if schema else [])
    )
    work = {task: partial(check_data, task) for task in specs.tasks}
    outcomes, report.problem = run_on_data(
        work, not_checked, "Checking data", data=data_folder, jobs=jobs, scheduler=scheduler
    )
    for group in specs.groups:
        _check_group(group, group in specs.whole_groups, outcomes, report)
    report.results += [Result(task, None, "data", "not_run", reason=_UNLOADED) for task in specs.unloaded]
    report.findings = capped(report.findings)
    if require_data and not report.tasks:
        report.problem = "no task was selected, so no data was checked"
    return report


def usable_specs(paths: Paths, *, skeletons: bool = False) -> Specs:
    """Load specs for a job that relies on them. Faults of structure raise InputError; wrong figures do not."""
    specs = load_specs(paths, skeletons=skeletons)
    findings = specs.findings + catalogue_rules.run(None, specs.groups)
    for group in specs.groups:
        findings += apply_waivers(group, setting_rules.run(None, group)).findings
    for task in specs.tasks:
        findings += apply_waivers(task, setting_rules.run(task.id, task)).findings
    if errors := [finding for finding in findings if finding.severity == "error"]:
        raise InputError(capped(errors))
    return specs


@cache
def _rules_run() -> set[str]:
    """The others run in `verify` or on a user's run."""
    return {rule.name for rule in RULES.values() if rule.topic not in ("Baselines", "Runs")}


def _against_schema(specs: Specs) -> list[Finding]:
    from nanospec.spec.schema import schema_findings

    return [finding for kind, document in specs.documents for finding in schema_findings(document, kind)]


def _check_group(group: Group, selected: bool, outcomes: dict[Task, DataOutcome], report: Report) -> None:
    findings = setting_rules.run(None, group) + (
        group_rules.run(None, group) + prose_rules.run(None, group) if group.whole else []
    )
    try:
        load_records(group)
    except InputError as error:
        findings += error.findings
    own = apply_waivers(group, findings)
    report.findings += own.findings
    waived: list[Waived] = own.waived
    for task in filter(outcomes.__contains__, group.tasks):
        checked = _check_task(task, outcomes[task])
        report.findings += checked.findings
        report.results += outcomes[task].results
        waived += checked.waived
    report.waived += waived
    if selected and group.whole and group.spec.waivers:
        skipped = {each for task in group.tasks for each in outcomes[task].skipped}
        report.findings += stale_waivers(group, waived, _rules_run(), skipped)


def _check_task(task: Task, with_data: DataOutcome) -> Report:
    # What the data shows comes first: it says which figure is wrong, where a relation only says that some conflict.
    findings = setting_rules.run(task.id, task) + with_data.findings + task_rules.run(task.id, task)
    for profile in declared_profiles(task):
        findings += profile_rules.run(task.id, profile)
    checked = apply_waivers(task, findings + prose_rules.run(task.id, task))
    checked.findings += stale_waivers(task, checked.waived, _rules_run(), with_data.skipped)
    return checked
