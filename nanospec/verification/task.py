"""Verifies one task. This is the unit of work that `--jobs` and `--scheduler` spread."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from nanospec.baselines.runner import Runner, RunOptions
from nanospec.data.dataset import TaskData, load_task_data
from nanospec.data.measure import measure_counts
from nanospec.errors import InputError, UnavailableError
from nanospec.findings import Finding
from nanospec.report import Report, Result
from nanospec.spec.catalogue import Task
from nanospec.spec.config import config_for
from nanospec.spec.records import Record, fingerprint
from nanospec.validators.lists import StoredSubset
from nanospec.validators.registry import integrity_rules, list_rules
from nanospec.validators.waivers import apply_waivers
from nanospec.verification.checks import ProfileChecks, not_run


@dataclass(frozen=True)
class TaskJob:
    task: Task
    root: Path
    subsets: list[str]
    options: RunOptions


@dataclass
class TaskOutcome:
    """`records` has each subset that was checked: what held, or None if anything was wrong."""

    report: Report
    records: dict[str, Record | None] = field(default_factory=dict)


def skipped(task: Task, subsets: list[str], reason: str, findings: list[Finding] | None = None) -> TaskOutcome:
    results = [result for name in subsets for result in not_run(task.id, task.subsets[name], reason)]
    return TaskOutcome(Report(findings or [], results))


def verify_task(job: TaskJob) -> TaskOutcome:
    task = job.task
    try:
        data = load_task_data(job.root, task.name)
    except UnavailableError as error:
        return skipped(task, job.subsets, str(error))
    except InputError as error:
        return skipped(task, job.subsets, "its data cannot be read; see the findings", error.attributed(task.id))
    integrity = apply_waivers(task, integrity_rules.run(task.id, data))
    if not data.positives or not data.corpus:
        return skipped(task, job.subsets, "its data holds nothing to score; see the findings", integrity.findings)
    outcome, runner = TaskOutcome(Report()), Runner(data, task.group.folder, job.options)
    outcome.report.include(integrity)
    for name in job.subsets:
        if name not in task.spec.profiles:
            reason = f"the task declares no profile for it; run `nanospec sync {task.document.path}`"
            outcome.report.results += not_run(task.id, task.subsets[name], reason)
            continue
        report, record = _verify_subset(task, name, runner)
        outcome.report.include(report)
        if any(result.status != "not_run" for result in report.results):
            outcome.records[name] = record if report.ok and integrity.ok else None
    return outcome


def _verify_subset(task: Task, name: str, runner: Runner) -> tuple[Report, Record]:
    data = runner.data
    checks = ProfileChecks(
        config_for(task, name, runner.folder), runner, partial(task.document.locate, "profiles", name)
    )
    results = [_with_data_cause(result, task, data) for result in checks.all()]
    hashes = dict(data.hashes)
    if any(result.check == "rescore" and result.status != "not_run" for result in results):
        checks.findings += list_rules.run(task.id, StoredSubset(task, data, task.subsets[name], checks.stored))
        hashes[name] = checks.stored.hash
    report = apply_waivers(task, dict.fromkeys(checks.findings))
    report.results = results
    held = {result.check: result.status for result in results if result.holds}
    if runner.options.fuse_stored and task.subsets[name].sources:
        held.pop("rerun", None)  # fusing stored lists does not show that the corpus gives them
    return report, Record(fingerprint=fingerprint(task, name), checks={**held}, data=hashes, versions=checks.versions)


def _with_data_cause(result: Result, task: Task, data: TaskData) -> Result:
    if result.status != "mismatch":
        return result
    measured = measure_counts(data)
    other = [
        f"{measured[key]} {key.replace('_', ' ')}, not {declared}"
        for key, declared in task.spec.counts
        if declared not in (None, measured[key])
    ]
    return replace(result, causes=(*result.causes, f"the data holds {'; '.join(other)}")) if other else result
