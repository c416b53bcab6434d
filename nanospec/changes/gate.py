"""`check --since`: which tasks a change touches, and the verdict on the change itself."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from nanospec.changes import objections
from nanospec.changes.comparing import compare, tasks_by_id
from nanospec.changes.pools import check_pool, has_new_pool
from nanospec.changes.revisions import LostCommitError
from nanospec.changes.sides import Side, catalogue_at, held_at
from nanospec.core.errors import NanospecError
from nanospec.core.findings import Finding, Location
from nanospec.core.report import Report, Result
from nanospec.pipeline.built_lists import model_folders, model_hashes
from nanospec.pipeline.catalogue import Catalogue
from nanospec.pipeline.checking import Checked
from nanospec.pipeline.pins import pin_changes, source_reader
from nanospec.sources.access import Access
from nanospec.spec.models import figures_in
from nanospec.spec.tasks import Task
from nanospec.validators.waivers import apply_waivers

# Validating a task is proof enough for these.
_NEEDS_NO_DATA = "waiver-added", "version-changed"
_MOST_CAUSES = 3
_LOST = "{} cannot be fetched, so every task is checked as new, and no breaking change is seen"


class Gate:
    """The state of `check --since`.

    `changed` are the tasks to check in full. Their Hub tables are fetched, where those are within reach. `losses` has,
    by task and subset, what the change took out of the repository that a check needs.
    """

    def __init__(self, revision: str, paths: Sequence[Path], now: Catalogue, access: Access) -> None:
        self.now, self.access, self.uncompared = now, access, list[Result]()
        with contextlib.ExitStack() as opened:
            try:
                then = opened.enter_context(catalogue_at(revision, paths, now.data_folder))
            except LostCommitError:
                then = None
                self.uncompared.append(Result("the change", None, "diff", "not_run", reason=_LOST.format(revision)))
            self.diff, earlier = compare(then, now), tasks_by_id(then)
            former_id = {new: old for old, new in self.diff.renamed.items()}
            self.before = {task: old for task in now.tasks if (old := earlier.get(former_id.get(task.id, task.id)))}
            self.groups_before = {group.name: group for group in then.groups} if then else {}
            self.losses = _lost_models(revision, paths[0], [*self.before])
            told = {change.task for change in self.diff.changes if change.kind not in _NEEDS_NO_DATA}
            self.changed = [
                task
                for task in now.tasks
                if task.id in told or task in self.losses or _differs(self.before[task], task, access)
            ]
            for task in (task for task in self.changed if task in self.before):
                if then and Side(then.load(self.before[task])).has_data and not Side(now.load(task)).has_data:
                    self.losses[task] = dict.fromkeys(task.spec.profiles, "the task's tables or its source are gone")
        self.unfetched = now.fetch_missing(self.changed)

    def verdict(self, checked: Mapping[Task, Checked], report: Report) -> Report:
        """`report` has what the rules found, and what the waivers excused."""
        parts, faulty = [Report([*self._undeclared()], self.uncompared)], {each.task for each in report.errors}
        for task, outcome in checked.items():
            old, results = self.before.get(task), [*outcome.results, *outcome.verified.results]
            findings = [] if task.id in faulty and not outcome.unread else [*self._unchecked(task, outcome)]
            findings += objections.unconfirmed(old, task, results)
            findings += objections.switched_off(old, task, _lost_lists(task, results) | self.losses.get(task, {}))
            if old:
                findings += [
                    *objections.proof_removed(old, task),
                    *objections.self_excusing(old, task, report, results),
                ]
            if task.id not in faulty and not outcome.unread and has_new_pool(old, task):
                parts.append(check_pool(task, self.access, self.now.options))
            parts.append(apply_waivers(task, findings))
        for group in self.now.groups:
            if former := self.groups_before.get(group.name):
                parts.append(Report([*objections.self_excusing(former, group, report, [])]))
        return Report.of(*parts)

    def _undeclared(self) -> Iterator[Finding]:
        for name, remedy in self.diff.undeclared.items():
            changes = sorted(
                (each for each in self.diff.changes if each.task == name), key=lambda each: not each.breaking
            )
            causes = "; ".join(each.message for each in changes[:_MOST_CAUSES])
            message = f"earlier results of {name} no longer compare: {causes}"
            yield Finding("undeclared-change", message, self._where_to_declare(name), remedy, task=name)

    def _where_to_declare(self, name: str) -> Location:
        documents = {task.id: task.document for task in self.now.tasks}
        documents |= {each.name: each.document for each in self.now.groups}
        documents |= {each.name: each.document for each in self.now.specs.collections}
        if name in documents:
            return documents[name].locate("version")
        group = documents.get(name.partition("/")[0])
        return group.locate("retired") if group else Location(next(iter(self.now.specs.roots)))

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


def _differs(old: Task, task: Task, access: Access) -> bool:
    """In what `diff` passes over, or in a file that the spec or the lock pins."""

    def content(each: Task) -> object:
        return figures_in(each.spec), each.spec.examples, each.lock.but(waivers={}, task=None)

    if (old.document.text, old.lock) != (task.document.text, task.lock) and content(old) != content(task):
        return True
    for name, locked in task.lock.subsets.items():
        models = locked.inputs.models if locked.inputs and name in task.subsets else {}
        if models and models | model_hashes(task, name) != models:
            return True
    if not task.spec.source or all(file.is_remote for file in task.spec.source.files.values()):
        return False
    try:
        return bool(pin_changes(task, source_reader(task, access, accepts=True)))
    except NanospecError as error:
        return not any(each.rule == "source-outside-repository" for each in getattr(error, "findings", ()))


def _lost_models(revision: str, near: Path, tasks: Sequence[Task]) -> dict[Task, dict[str, str]]:
    """A model folder that was never committed is merely out of reach."""
    absent = {
        (task, name): folder for task in tasks for name, folder in model_folders(task).items() if not folder.is_dir()
    }
    deleted, losses = held_at(revision, near, {*absent.values()}), dict[Task, dict[str, str]]()
    for (task, name), folder in absent.items():
        if folder in deleted and name in task.spec.profiles:
            losses.setdefault(task, {})[name] = "its model's folder is gone"
    return losses


def _lost_lists(task: Task, results: Sequence[Result]) -> dict[str, str]:
    """The Hub's lists that the lock has. Local ones that are absent have a rule of their own."""
    absent = (
        each for each in results if each.check == "lists" and not each.measured and each.subset in task.lock.hashes
    )
    return {
        str(each.subset): "the lists that its lock records are missing"
        for each in absent
        if task.group.on_hub and not task.spec.source
    }
