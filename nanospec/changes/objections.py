"""The gate's findings on one changed task: records that it cannot confirm, and pins, scores or locks that were
removed."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal

from nanospec.core.findings import Finding
from nanospec.core.report import Report, Result
from nanospec.core.wording import some_of
from nanospec.scoring.comparison import moved_figures
from nanospec.spec.digests import fitting_record
from nanospec.spec.models import figures_in
from nanospec.spec.pools import locked_pool
from nanospec.spec.tasks import Group, Task
from nanospec.spec.yaml.document import KeyPath
from nanospec.spec.yaml.parsing import dotted
from nanospec.validators.settings import WIDEST_TOLERANCE
from nanospec.validators.waivers import is_waived

_TOLERANCES = "tolerance", "pyserini_tolerance"


def _moved(old: Task | Group | None, new: Task | Group) -> dict[KeyPath, str]:
    if old is None or old.document.text == new.document.text:
        return {}
    return moved_figures(figures_in(old.spec), figures_in(new.spec))


def unconfirmed(old: Task | None, task: Task, results: Sequence[Result]) -> Iterator[Finding]:
    """Finds new records and scores that this run did not confirm. Anyone can write them, so none is trusted."""
    moved = {path[1] for path in _moved(old, task) if path[0] == "profiles"}
    for name in task.spec.profiles:
        own = [result for result in results if result.subset == name]
        unrun = {result.check: result.reason for result in own if result.status == "not_run"}
        record, earlier, claims = fitting_record(task, name), old and fitting_record(old, name), {}
        if record and record.claims != (earlier and earlier.claims):
            checks = (check for check in (*record.checks, "record") if check in unrun)
            claims = {f"the changed lock records a passed `{check}`": unrun[check] for check in checks}
        elif name in moved and unrun and len(unrun) == len(own):
            claims = {"this change moves its scores": unrun.get("rerun") or own[0].reason}
        for claim, cause in claims.items():
            remedy = (
                "provide the data, model or extra that the check needs; or, if a maintainer ran it, waive this rule"
            )
            message, place = f"{name}: {claim}, which is not confirmed: {cause}", task.document.locate("profiles")
            yield Finding("unconfirmed-record", message, place, remedy, task=task.id, subset=name)
    has_other_cut = old and task.lock.tables == old.lock.tables and task.lock.cut not in (None, old.lock.cut)
    if has_other_cut and not task.spec.source:
        message = "the record of the cut has changed, and the task has no `source` that could confirm it"
        yield Finding("unconfirmed-record", message, task.locate_in_lock("cut"), "restore the lock", task=task.id)


def _tolerance(task: Task | None, name: str, key: str) -> Decimal:
    if not task or name not in task.subsets:
        return Decimal()
    recipe = task.subsets[name].recipe
    own = task.tolerance(name) if key == "tolerance" else recipe and recipe.model_dump(exclude_unset=True).get(key)
    return own or Decimal()


def switched_off(old: Task | None, task: Task, losses: Mapping[str, str]) -> Iterator[Finding]:
    """Finds scores that the change leaves unchecked. `losses` has, by subset, the files that it removed."""
    causes = dict(losses)
    for name in task.spec.profiles:
        if old and name in old.subsets and old.subsets[name].recipe and not task.subsets[name].recipe:
            causes.setdefault(name, "its recipe is gone")
        for key in _TOLERANCES:
            if (tolerance := _tolerance(task, name, key)) > max(WIDEST_TOLERANCE, _tolerance(old, name, key)):
                causes[name] = f"its `{key}` is now {tolerance}"
    for name, cause in causes.items():
        message, place = f"{name}: this change leaves its scores unchecked: {cause}", task.document.locate("profiles")
        yield Finding("check-switched-off", message, place, "undo that, or waive this rule", task=task.id, subset=name)


def proof_removed(old: Task, task: Task) -> Iterator[Finding]:
    if task.spec.version <= old.spec.version and (gone := [*_gone(old, task)]):
        message = f"this change removes {some_of(gone)} from {task.id}"
        remedy = (
            f"restore that, or run `nanospec sync --complete`; if it is meant, set `version: {old.spec.version + 1}`"
        )
        yield Finding("proof-removed", message, task.document.locate("name"), remedy, task=task.id)


def _gone(old: Task, task: Task) -> Iterator[str]:
    figures = figures_in(task.spec)
    yield from (f"`{dotted(path)}`" for path in figures_in(old.spec) if path[0] == "profiles" and path not in figures)
    if old.spec.source and any(file.sha256 for file in old.spec.source.files.values()):
        files = task.spec.source.files if task.spec.source else {}
        yield from (f"the pin of `{name}`" for name, file in files.items() if not file.sha256)
        yield from () if files else ["its pinned `source`"]
    before, now = old.group.spec.data, task.group.spec.data
    if before and before.revision and now and now.hub and not now.revision:
        yield "the group's `data.revision`"
    lists = (name for name in old.lock.hashes if name in task.subsets and task.group.local_folder)
    parts = [part for part in ("tables", "built", "cut") if getattr(old.lock, part)]
    parts += ["whole_source"] if old.lock.whole_source and locked_pool(task) is not None else []
    if not (all(getattr(task.lock, part) for part in parts) and all(name in task.lock.hashes for name in lists)):
        yield "its lock" if task.lock.is_empty else "a part of its lock"


def self_excusing(old: Task | Group, new: Task | Group, report: Report, results: Sequence[Result]) -> Iterator[Finding]:
    """Finds figures that the change moved, and that pass only through a waiver or a new tolerance."""
    errors = (each.finding for each in report.waived if each.finding.severity == "error")
    waived = {finding.location.keys for finding in errors if finding.location.file == new.document.path}
    for path, move in _moved(old, new).items():
        if excuse := "a waiver" if path in waived else _excuse_for_score(old, new, path, results):
            message = f"this change moves `{dotted(path)}` {move}, and the new value passes only by {excuse}"
            remedy = "restore the figure, or remove the waiver or tolerance and run `nanospec sync`"
            task = new.id if isinstance(new, Task) else None
            yield Finding("self-excusing-change", message, new.document.locate(*path), remedy, task=task)


def _excuse_for_score(old: Task | Group, new: Task | Group, path: KeyPath, results: Sequence[Result]) -> str | None:
    if not (path[0] == "profiles" and isinstance(old, Task) and isinstance(new, Task)):
        return None
    name = str(path[1])
    own = [result for result in results if result.subset == name]
    if any(result.status == "waived" for result in own) and is_waived(new, "score-mismatch", name, path):
        return "a waiver"
    is_wider = any(_tolerance(new, name, key) > _tolerance(old, name, key) for key in _TOLERANCES)
    return "a tolerance that it adds" if is_wider and any(each.basis == "tolerance" for each in own) else None
