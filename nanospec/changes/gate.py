"""`check --since`: which tasks a change touches, and what is held against the change itself."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from pathlib import Path

from nanospec.changes.comparing import compare, tasks_by_id
from nanospec.changes.revisions import LostCommitError
from nanospec.changes.sides import Side, catalogue_at
from nanospec.core.errors import NanospecError
from nanospec.core.findings import Finding, Location
from nanospec.core.report import Report, Result
from nanospec.core.wording import some_of
from nanospec.pipeline.built_lists import model_hashes
from nanospec.pipeline.catalogue import Catalogue
from nanospec.pipeline.checking import Checked
from nanospec.pipeline.pins import pin_changes, source_reader
from nanospec.scoring.comparison import moved_figures
from nanospec.sources.access import Access
from nanospec.spec.digests import fitting_record
from nanospec.spec.models import figures_in
from nanospec.spec.tasks import Group, Task
from nanospec.spec.yaml.document import KeyPath
from nanospec.spec.yaml.parsing import dotted
from nanospec.validators.settings import WIDEST_TOLERANCE
from nanospec.validators.waivers import apply_waivers

# Validating a task is proof enough for these.
_NEEDS_NO_DATA = "waiver-added", "waiver-removed", "version-changed"
_TOLERANCES = "tolerance", "pyserini_tolerance"


class Gate:
    """`changed` are the tasks to check in full. Their Hub tables are fetched, where those are within reach."""

    def __init__(self, revision: str, paths: Sequence[Path], now: Catalogue, access: Access) -> None:
        self.now, self.uncompared = now, list[Result]()
        with contextlib.ExitStack() as opened:
            try:
                then = opened.enter_context(catalogue_at(revision, paths, now.data_folder))
            except LostCommitError:
                reason = (
                    f"{revision} cannot be fetched, so every task is checked as new, and no breaking change is seen"
                )
                then, self.uncompared = None, [Result("the change", None, "diff", "not_run", reason=reason)]
            self.diff, earlier = compare(then, now), tasks_by_id(then)
            former_id = {new: old for old, new in self.diff.renamed.items()}
            self.before = {task: old for task in now.tasks if (old := earlier.get(former_id.get(task.id, task.id)))}
            self.groups_before = {group.name: group for group in then.groups} if then else {}
            told = {change.task for change in self.diff.changes if change.kind not in _NEEDS_NO_DATA}
            self.changed = [task for task in now.tasks if task.id in told or self._differs(task, access)]
            self.lost_data = {
                task
                for task in self.changed
                if then and task in self.before and Side(then.load(self.before[task])).has_data
                if not Side(now.load(task)).has_data
            }
        self.unfetched = now.fetch_missing(self.changed)

    def _differs(self, task: Task, access: Access) -> bool:
        """In what `diff` passes over, or in a file that the spec or the lock pins."""
        old = self.before[task]
        if old.document.text != task.document.text and (figures_in(old.spec), old.spec.examples) != (
            figures_in(task.spec),
            task.spec.examples,
        ):
            return True
        if old.lock is not task.lock and old.lock.but(waivers={}, task=None) != task.lock.but(waivers={}, task=None):
            return True
        locked = {
            name: each.inputs.models for name, each in task.lock.subsets.items() if each.inputs and each.inputs.models
        }
        if any(name in task.subsets and models | model_hashes(task, name) != models for name, models in locked.items()):
            return True
        if not task.spec.source or all(file.is_remote for file in task.spec.source.files.values()):
            return False
        try:
            return bool(pin_changes(task, source_reader(task, access, accepts=True)))
        except NanospecError as error:
            return not any(each.rule == "source-outside-repository" for each in getattr(error, "findings", ()))

    def verdict(self, checked: Mapping[Task, Checked], report: Report) -> Report:
        """`report` has what the rules found, and what the waivers excused."""
        parts = [Report([*self._undeclared()], self.uncompared)]
        for task, outcome in checked.items():
            old, results = self.before.get(task), [*outcome.results, *outcome.verified.results]
            findings = [*self._unchecked(task, outcome), *_unconfirmed(old, task, results)]
            findings += _switched_off(old, task, task in self.lost_data)
            findings += [*_removed(old, task), *_passed_by_tolerance(old, task, results)] if old else []
            findings += _passed_by_waiver(old, task, report, results) if old else []
            parts.append(apply_waivers(task, findings))
        for group in self.now.groups:
            if former := self.groups_before.get(group.name):
                parts.append(Report([*_passed_by_waiver(former, group, report, [])]))
        return Report.of(*parts)

    def _undeclared(self) -> Iterator[Finding]:
        places = {
            task.id: task.document.locate("version") for task in self.now.tasks if task.id in self.diff.undeclared
        }
        places |= {each.name: each.document.locate("version") for each in self.now.specs.collections}
        for name, remedy in self.diff.undeclared.items():
            causes = [each for each in self.diff.changes if each.task == name]
            group = next((each for each in self.now.groups if each.name == name.partition("/")[0]), None)
            place = places.get(name) or (
                group.document.locate("retired") if group else Location(next(iter(self.now.specs.roots)))
            )
            told = "; ".join(
                [each.message for each in causes if each.breaking][:3] or [each.message for each in causes][:3]
            )
            yield Finding(
                "undeclared-change", f"earlier results of {name} no longer compare: {told}", place, remedy, task=name
            )

    def _unchecked(self, task: Task, outcome: Checked) -> Iterator[Finding]:
        data = outcome.results[0]
        if outcome.unread or not data.measured:
            cause = outcome.unread or self.unfetched.get(task.group.name) or data.reason
            what = "its source cannot be read" if outcome.unread else "there is nothing to check it against"
            remedy = "give the task a `source` or tables within reach of this run, or waive this rule"
            place = task.document.locate("source" if outcome.unread else "name")
            yield Finding(
                "nothing-to-check", f"{task.id} has changed, but {what}: {cause}", place, remedy, task=task.id
            )


def _moved(old: Task | Group, new: Task | Group) -> dict[KeyPath, str]:
    return moved_figures(figures_in(old.spec), figures_in(new.spec)) if old.document.text != new.document.text else {}


def _unconfirmed(old: Task | None, task: Task, results: Sequence[Result]) -> Iterator[Finding]:
    """Anyone can write a lock or a score, so one that comes with the change must be borne out by this run."""
    moved = {path[1] for path in _moved(old, task) if path[0] == "profiles"} if old else set()
    for name in task.spec.profiles:
        own = {result.check: result for result in results if result.subset == name}
        record, earlier = fitting_record(task, name), old and fitting_record(old, name)
        causes = {}
        if record and record.claims != (earlier and earlier.claims):
            unrun = (
                own[check] for check in (*record.checks, "record") if check in own and own[check].status == "not_run"
            )
            causes = {f"a record that comes with this change claims `{each.check}`": each.reason for each in unrun}
        elif name in moved and own and all(result.status == "not_run" for result in own.values()):
            causes = {"this change moves its scores": own.get("rerun", next(iter(own.values()))).reason}
        for claim, cause in causes.items():
            remedy = "give this run what the check needs; or, if a maintainer vouches for it, waive this rule"
            message, place = f"{name}: {claim}, which is not confirmed: {cause}", task.document.locate("profiles")
            yield Finding("unconfirmed-record", message, place, remedy, task=task.id, subset=name)
    if (
        old
        and not task.spec.source
        and task.lock.cut not in (None, old.lock.cut)
        and task.lock.tables == old.lock.tables
    ):
        message = "the record of the cut has changed, and the task has no `source` that could confirm it"
        yield Finding("unconfirmed-record", message, task.locate_in_lock("cut"), "restore the lock", task=task.id)


def _tolerance(task: Task | None, name: str, key: str) -> Decimal:
    if not task or name not in task.subsets:
        return Decimal()
    recipe = task.subsets[name].recipe
    own = task.tolerance(name) if key == "tolerance" else recipe and recipe.model_dump(exclude_unset=True).get(key)
    return own or Decimal()


def _switched_off(old: Task | None, task: Task, lost_data: bool) -> Iterator[Finding]:
    causes = {}
    for name in task.spec.profiles:
        was = old and old.subsets.get(name)
        if lost_data:
            causes[name] = "the task's tables or its source are gone"
        elif was and was.recipe and not task.subsets[name].recipe:
            causes[name] = "its recipe is gone"
        for key in _TOLERANCES:
            if (tolerance := _tolerance(task, name, key)) > max(WIDEST_TOLERANCE, _tolerance(old, name, key)):
                causes[name] = f"its `{key}` is now {tolerance}"
    for name, cause in causes.items():
        message, place = f"{name}: this change leaves its scores unchecked: {cause}", task.document.locate("profiles")
        yield Finding("check-switched-off", message, place, "undo that, or waive this rule", task=task.id, subset=name)


def _removed(old: Task, task: Task) -> Iterator[Finding]:
    if task.spec.version > old.spec.version:
        return
    gone = [
        f"`{dotted(path)}`" for path in figures_in(old.spec).keys() - figures_in(task.spec) if path[0] == "profiles"
    ]
    gone.sort()
    if old.spec.source and task.spec.source and any(file.sha256 for file in old.spec.source.files.values()):
        gone += [f"the pin of `{name}`" for name, file in task.spec.source.files.items() if not file.sha256]
    lost = [part for part in ("tables", "built") if getattr(old.lock, part) and not getattr(task.lock, part)]
    lost += [
        name
        for name in old.lock.hashes
        if name not in task.lock.hashes and name in task.subsets and task.group.local_folder
    ]
    gone += ["its lock" if task.lock.is_empty else "a part of its lock"] * bool(lost)
    if gone:
        remedy = f"run `nanospec sync --complete`, or restore it; if it is meant, set `version: {old.spec.version + 1}`"
        yield Finding(
            "proof-removed",
            f"this change removes {some_of(gone)} from {task.id}",
            task.document.locate("name"),
            remedy,
            task=task.id,
        )


def _excuses_itself(owner: Task | Group, path: KeyPath, move: str, excuse: str) -> Finding:
    message = f"this change moves `{dotted(path)}` {move}, and the new value passes only by {excuse}"
    remedy = "restore the figure, or let `nanospec sync` measure it without that excuse"
    return Finding(
        "self-excusing-change",
        message,
        owner.document.locate(*path),
        remedy,
        task=owner.id if isinstance(owner, Task) else None,
    )


def _passed_by_tolerance(old: Task, task: Task, results: Sequence[Result]) -> Iterator[Finding]:
    loose = {str(result.subset) for result in results if result.basis == "tolerance"}
    widened = {
        name for name in loose if any(_tolerance(task, name, key) > _tolerance(old, name, key) for key in _TOLERANCES)
    }
    for path, move in _moved(old, task).items():
        if path[0] == "profiles" and path[1] in widened:
            yield _excuses_itself(task, path, move, "a tolerance that comes with it")


def _passed_by_waiver(
    old: Task | Group, new: Task | Group, report: Report, results: Sequence[Result]
) -> Iterator[Finding]:
    excused = {
        each.finding.location.keys
        for each in report.waived
        if each.finding.severity == "error" and each.finding.location.file == new.document.path
    }
    excused |= {result.location.keys for result in results if result.status == "waived" and result.location}
    yield from (
        _excuses_itself(new, path, move, "a waiver") for path, move in _moved(old, new).items() if path in excused
    )
