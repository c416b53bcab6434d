"""Verifies one task. This is the unit of work that `--jobs` and `--scheduler` spread."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from nanospec.baselines.runner import Runner, RunOptions
from nanospec.benchmark.profile_checks import ProfileChecks, not_run
from nanospec.core.errors import InputError, UnavailableError
from nanospec.core.findings import Finding
from nanospec.core.report import Report, Result
from nanospec.spec.config import config_for
from nanospec.spec.records import Record, fingerprint
from nanospec.spec.tasks import Task
from nanospec.tables.dataset import load_task_data
from nanospec.validators.lists import StoredSubset
from nanospec.validators.registry import data_rules, integrity_rules, list_rules
from nanospec.validators.waivers import apply_waivers

# Scores that hold on other data than the declared verify nothing.
_identity_rules = data_rules.only("count-mismatch", "hash-mismatch")


@dataclass
class TaskOutcome:
    """`records` has each subset that was checked: what held, or None if anything was wrong."""

    report: Report
    records: dict[str, Record | None] = field(default_factory=dict)


def skipped(wanted: list[str], task: Task, reason: str, findings: list[Finding] | None = None) -> TaskOutcome:
    """`wanted` names the subsets asked for; none means all."""
    results = [result for name in _chosen(wanted, task) for result in not_run(task.id, task.subsets[name], reason)]
    if not results:
        reason = f"the task has no subset{' named ' + ' or '.join(wanted) if wanted else 's'}; declare one"
        results = [Result(task.id, None, "rerun", "not_run", reason=reason)]
    return TaskOutcome(Report(findings or [], results))


def _chosen(wanted: list[str], task: Task) -> list[str]:
    return [name for name in task.subsets if not wanted or name in wanted]


def verify_task(wanted: list[str], options: RunOptions, record: bool, task: Task, root: Path) -> TaskOutcome:
    if not _chosen(wanted, task):
        return skipped(wanted, task, "")
    try:
        data = load_task_data(root, task.name)
    except UnavailableError as error:
        return skipped(wanted, task, str(error))
    except InputError as error:
        return skipped(wanted, task, "its data cannot be read; see the findings", error.attributed(task.id))
    integrity = apply_waivers(task, integrity_rules.run(task.id, data) + _identity_rules.run(task.id, task, data))
    if not data.positives or not data.corpus:
        return skipped(wanted, task, "its data holds nothing to score; see the findings", integrity.findings)
    outcome, runner = TaskOutcome(Report()), Runner(data, task.group.folder, options)
    outcome.report.include(integrity)
    for name in _chosen(wanted, task):
        if name not in task.spec.profiles:
            reason = f"the task declares no profile for it; run `nanospec sync {task.document.path}`"
            outcome.report.results += not_run(task.id, task.subsets[name], reason)
            continue
        locate = partial(task.document.locate, "profiles", name)
        checks = ProfileChecks(config_for(task, name, runner.folder), runner, locate)
        report = _verify_subset(task, checks)
        outcome.report.include(report)
        if record and any(result.status != "not_run" for result in report.results):
            outcome.records[name] = _record_of(task, checks, report) if report.ok and integrity.ok else None
    return outcome


def _verify_subset(task: Task, checks: ProfileChecks) -> Report:
    results = checks.all()
    if any(result.check == "rescore" and result.status != "not_run" for result in results):
        stored = StoredSubset(task, checks.runner.data, task.subsets[checks.subset.name], checks.stored)
        checks.findings += list_rules.run(task.id, stored)
    return replace(apply_waivers(task, dict.fromkeys(checks.findings)), results=results)


def _record_of(task: Task, checks: ProfileChecks, report: Report) -> Record:
    name = checks.subset.name
    held: dict[str, str] = {each.check: each.status for each in report.results if each.holds and not each.fused_stored}
    hashes = checks.runner.data.hashes | ({name: checks.stored.hash} if "rescore" in held else {})
    return Record(fingerprint=fingerprint(task, name), checks=held, data=hashes, versions=checks.versions)
