"""What `verify --since` reruns, and what it holds against a change: new records, and checks that are switched off."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from nanospec.changes.comparing import compare, tasks_by_id
from nanospec.changes.sides import Side, catalogue_at
from nanospec.core.findings import Finding
from nanospec.core.report import Report, Result
from nanospec.pipeline.catalogue import Catalogue
from nanospec.scoring.comparison import declared_figures, mismatches
from nanospec.spec.fingerprints import fitting_record
from nanospec.spec.records import Record
from nanospec.spec.tasks import Task
from nanospec.validators.settings import WIDEST_TOLERANCE
from nanospec.validators.waivers import apply_waivers, is_waived


@dataclass
class Changed:
    """`records` are those that the revision lacks, by subset. Anyone can write one, so none is trusted."""

    task: Task
    before: Task | None = None
    records: dict[str, Record] = field(default_factory=dict)
    switched_off: list[Finding] = field(default_factory=list)

    def judged(self, results: Sequence[Result]) -> list[Result]:
        """A figure that was already waived, and is as it was, is not held against this change."""
        return [replace(each, status="waived") if self._was_waived(each) else each for each in results]

    def findings(self, results: Sequence[Result]) -> Report:
        claims = (each for name, record in self.records.items() for each in _claims(self.task, name, record, results))
        return apply_waivers(self.task, [*self.switched_off, *claims])

    def _was_waived(self, result: Result) -> bool:
        before, name = self.before, str(result.subset)
        if not before or result.status != "mismatch":
            return False
        wrong = mismatches(declared_figures(self.task.spec.profiles[name]), result.measured)
        return bool(wrong) and all(
            before.scores(name).get(each.key) == each.declared
            and all(
                is_waived(task, "score-mismatch", name, ("profiles", name, each.key)) for task in (before, self.task)
            )
            for each in wrong
        )


def changed_since(revision: str, paths: Sequence[Path], now: Catalogue) -> list[Changed]:
    changed = []
    with catalogue_at(revision, paths, now.data_folder) as then:
        earlier, told = tasks_by_id(then), {change.task for change in compare(then, now).changes}
        for task in (task for task in now.tasks if task.id in told):
            before = earlier.get(task.id)
            records = {
                name: record
                for name in task.spec.profiles
                if (record := fitting_record(task, name)) and record != (before and fitting_record(before, name))
            }
            old = Side(then.load(before)) if then and before else None
            changed.append(Changed(task, before, records, list(_switched_off(old, Side(now.load(task))))))
    return changed


def _switched_off(old: Side | None, new: Side) -> Iterator[Finding]:
    task, causes = new.task, {}
    for name in task.spec.profiles:
        was, now = old and old.task.subsets.get(name), task.subsets[name]
        if old and old.has_data and not new.has_data:
            causes[name] = "the task's tables or its source are gone"
        elif was and was.recipe and not now.recipe:
            causes[name] = "its recipe is gone"
        for key in ("tolerance", "pyserini_tolerance"):
            allowed = max(WIDEST_TOLERANCE, getattr(was and was.recipe, key, None) or 0)
            if (tolerance := getattr(now.recipe, key, None) or 0) > allowed:
                causes[name] = f"its `{key}` is now {tolerance}"
    for name, cause in causes.items():
        message, place = f"{name}: this change leaves its scores unchecked: {cause}", task.document.locate("profiles")
        yield Finding("check-switched-off", message, place, "undo that, or waive this rule", task=task.id, subset=name)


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
