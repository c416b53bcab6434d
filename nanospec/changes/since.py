"""What `verify --since` reruns: the tasks that changed, and every record that is new."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from nanospec.benchmark.catalogue import Catalogue
from nanospec.changes.comparing import compare, tasks_by_id
from nanospec.changes.sides import Side, are_alike, catalogue_at
from nanospec.core.findings import Finding
from nanospec.core.report import Report, Result
from nanospec.spec.fingerprints import fitting_record
from nanospec.spec.records import Record
from nanospec.spec.tasks import Task
from nanospec.validators.waivers import apply_waivers


@dataclass(frozen=True)
class Changed:
    """`records` are those that the revision lacks, by task id and subset. Anyone can write one, so none is trusted."""

    tasks: list[Task]
    records: dict[str, dict[str, Record]]


def changed_since(revision: str, paths: Sequence[Path], now: Catalogue) -> Changed:
    with catalogue_at(revision, paths, now.data_folder) as then:
        before, told = tasks_by_id(then), {change.task for change in compare(then, now).changes}
        tasks = [
            task
            for task in now.tasks
            if task.id in told or (then and _other_tables(Side(then.load(before[task.id])), Side(now.load(task))))
        ]
    records = {
        task.id: {
            name: record
            for name in task.spec.profiles
            if (record := fitting_record(task, name))
            and record != (task.id in before and fitting_record(before[task.id], name))
        }
        for task in tasks
    }
    return Changed(tasks, records)


def _other_tables(old: Side, new: Side) -> bool:
    """`diff` leaves aside tables that do not fit their hashes, but those are a change too."""
    return (
        not are_alike(old, new)
        and new.is_local
        and bool(new.files())
        and (not new.data or any(name in new.spec.hashes and not new.lists(name) for name in new.task.subsets))
    )


def unconfirmed(task: Task, records: Mapping[str, Record], results: Sequence[Result]) -> Report:
    return apply_waivers(task, (each for name in records for each in _claims(task, name, records[name], results)))


def _claims(task: Task, name: str, record: Record, results: Sequence[Result]) -> Iterator[Finding]:
    own = {result.check: result for result in results if result.subset == name}
    for check in record.checks:
        result = own.get(check)
        if result is None or not result.holds or result.fused_stored:
            cause = (result and result.reason) or "this run does not show it"
        elif result.basis == "tolerance" and record.basis.get(check, "tolerance") != "tolerance":
            cause = "it holds only within the tolerance"
        else:
            continue
        message = f"{name}: a record that comes with this change claims `{check}`, which is not confirmed: {cause}"
        remedy = f"remove that record from {task.group.name}/verified.json, or give this run what the check needs"
        yield Finding(
            "unconfirmed-record", message, task.document.locate("profiles"), remedy, task=task.id, subset=name
        )
