"""Changes of what a spec declares about a task, other than its figures and its prose."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from nanospec.changes.report import ChangeNote
from nanospec.changes.sides import Side
from nanospec.core.wording import counted, listed, some_of
from nanospec.spec.digests import fitting_record, list_settings
from nanospec.spec.source_inputs import pins_by_place
from nanospec.spec.tasks import Task, waivers_of
from nanospec.spec.yaml.parsing import dotted
from nanospec.spec.yaml.values import leaves
from nanospec.spec.yaml.writer import plain_values


def setting_changes(old: Side, new: Side) -> Iterator[ChangeNote]:
    before, after = old.task, new.task
    for key, breaking in (("recall", True), ("exclude_self_matches", True), ("languages", False)):
        if getattr(before, key) != getattr(after, key):
            kind = key.replace("_", "-").replace("languages", "language")
            yield ChangeNote(
                f"{kind}-changed", _differences({key: getattr(before, key)}, {key: getattr(after, key)}), breaking
            )
    if before.spec.version != after.spec.version:
        yield ChangeNote("version-changed", f"version {before.spec.version} → {after.spec.version}")
    if _identity(before) != _identity(after) and (words := _differences(_origin(before), _origin(after))):
        yield ChangeNote("source-changed", words)
    yield from _correction_changes(before, after)
    for name in (name for name in after.subsets if name in before.subsets):
        if words := _differences(_recipe(before, name), _recipe(after, name)):
            yield ChangeNote("recipe-changed", f"{name}: {words}")
        if words := _differences(_tolerances(before, name), _tolerances(after, name)):
            yield ChangeNote("tolerance-changed", f"{name}: {words}")
    yield from _waiver_changes(before, after)
    yield from _verification_changes(before, after)


def _differences(old: Mapping[str, object], new: Mapping[str, object]) -> str:
    def written(value: object) -> str:
        if isinstance(value, list):
            return listed(map(str, value))
        return "unset" if value is None else str(value)[:100] or "none"

    keys = [key for key in {**old, **new} if old.get(key) != new.get(key)]
    return some_of([f"`{key}` {written(old.get(key))} → {written(new.get(key))}" for key in keys])


def _identity(task: Task) -> object:
    """What stays when a source is only spelled otherwise."""
    return task.inputs, task.spec.source and pins_by_place(task.spec.source), task.group.spec.data


def _origin(task: Task) -> dict[str, object]:
    source, data = task.spec.source, task.group.spec.data
    declared = (
        source.model_dump(by_alias=True, exclude_defaults=True, exclude={"credit", "corrections"}) if source else {}
    )
    return {
        dotted(keys): value for keys, value in leaves({"source": declared, "data": plain_values(data) if data else {}})
    }


def _correction_changes(old: Task, new: Task) -> Iterator[ChangeNote]:
    """A correction that is taken out breaks nothing by itself: the source may have been mended in its place."""
    before, after = ({each.in_words: each.reason for each in task.corrections} for task in (old, new))
    if added := [f"{words} ({reason[:200]})" for words, reason in after.items() if words not in before]:
        yield ChangeNote("corrections-added", f"{counted(len(added), 'correction')} added: {some_of(added)}", True)
    if removed := [words for words in before if words not in after]:
        yield ChangeNote("corrections-removed", f"{counted(len(removed), 'correction')} removed: {some_of(removed)}")


def _recipe(task: Task, name: str) -> dict[str, object]:
    """A hybrid's own settings; those of its sources are told under their names."""
    settings = list_settings(task, name) | {"table": task.subsets[name].table}
    return {key: value for key, value in settings.items() if "." not in key and key != "exclude_self_matches"}


def _tolerances(task: Task, name: str) -> dict[str, object]:
    recipe = task.subsets[name].recipe
    given = recipe.model_fields_set if recipe else set()
    return {key: getattr(recipe, key) for key in ("tolerance", "pyserini_tolerance") if key in given}


def _waiver_changes(old: Task, new: Task) -> Iterator[ChangeNote]:
    before, after = (
        {(each.rule, each.subset, each.figure): each.reason for each in waivers_of(task)} for task in (old, new)
    )
    for kind, verb, own, other in (("added", "now", after, before), ("removed", "no longer", before, after)):
        for scope in (scope for scope in own if scope not in other):
            yield ChangeNote(
                f"waiver-{kind}", f"`{', '.join(filter(None, scope))}` is {verb} waived: {own[scope][:200]}"
            )


def _recorded_checks(task: Task, name: str) -> list[str]:
    record = fitting_record(task, name)
    return list(record.checks) if record else []


def _claims(task: Task, name: str) -> object:
    record = fitting_record(task, name)
    return record and record.claims


def _verification_changes(old: Task, new: Task) -> Iterator[ChangeNote]:
    for name in {**old.subsets, **new.subsets}:
        before, after = _recorded_checks(old, name), _recorded_checks(new, name)
        if gained := [check for check in after if check not in before]:
            yield ChangeNote("verification-gained", f"{name}: the lock now records {listed(gained)}")
        elif after and _claims(old, name) != _claims(new, name):
            yield ChangeNote("verification-renewed", f"{name}: the lock has a new record of {listed(after)}")
        if lost := [check for check in before if check not in after]:
            yield ChangeNote("verification-lost", f"{name}: no record shows {listed(lost)} any more")
