"""Decides which figures of a task or a group must change, and how each is written."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import Any

from nanospec.pipeline.spec_values import as_written, measure_task
from nanospec.scoring.comparison import least_decimals, mismatches
from nanospec.spec.figures import METRIC_LABELS, SCORE_DECIMALS, rounded
from nanospec.spec.loader import reread
from nanospec.spec.models import Counts, GroupSpec
from nanospec.spec.tasks import Group, Owner, Task, totals, weighted_score
from nanospec.spec.yaml.document import Document, KeyPath
from nanospec.spec.yaml.editing import Edit, edit_spec, written_values
from nanospec.spec.yaml.parsing import parse
from nanospec.spec.yaml.values import Changes, leaves
from nanospec.tables.dataset import TaskData
from nanospec.tables.roots import is_rebuilt
from nanospec.validators.groups import group_score_mismatch
from nanospec.validators.lists import StoredSubset
from nanospec.validators.waivers import RULE_OF_SECTION, is_waived


def is_skeleton(task: Task) -> bool:
    """Whether the task's file lacks a count that every task must declare."""
    if task.spec.counts.queries and task.spec.counts.documents and task.spec.counts.positive_qrels:
        return False
    counts = written_values(task.document).get("counts", {})
    return any(info.is_required() and key not in counts for key, info in Counts.model_fields.items())


def corrections(task: Task, data: TaskData, subsets: Sequence[StoredSubset]) -> dict[KeyPath, object]:
    """The declared figures that the data and these lists show to be wrong, with their right values."""
    return differing_figures(task, measure_task(task, data, subsets))


def differing_figures(task: Task, right: dict[str, Any]) -> dict[KeyPath, object]:
    """The declared figures that do not fit the `right` ones, unless waived."""
    declared = dict(leaves(written_values(task.document)))
    return {
        path: _written_like(declared[path], value, least_decimals(str(path[-1])))
        for path, value in leaves(right)
        if path in declared
        and value is not None
        and not _fits(declared[path], value, str(path[-1]))
        and not is_waived(task, *_rule_for(path), path)
    }


def additions(task: Task, data: TaskData, subsets: Sequence[StoredSubset], complete: bool) -> dict[KeyPath, object]:
    """The absent figures of a skeleton, or of a subset with no profile; with `complete`, all that are absent."""
    written = written_values(task.document)
    declared, profiles = dict(leaves(written)), written.get("profiles", {})
    complete = complete or is_skeleton(task)
    # A published profile is of the publisher's lists, so built ones add nothing to it.
    subsets = [each for each in subsets if not (is_rebuilt(task, data) and profiles.get(each.subset.name))]
    return {
        path: value
        for path, value in leaves(as_written(task, measure_task(task, data, subsets)))
        if path not in declared and (complete or ((subset := _subset_of(path)) and not profiles.get(subset)))
    }


def edited(task: Task, changes: Changes) -> Task:
    """The task as it reads after these changes to its file. Nothing is written."""
    return reread(task, edit_spec(task.document, changes).new) if changes else task


def edited_group(group: Group, changes: Changes) -> Group:
    if not changes:
        return group
    document = Document(group.document.path, edit_spec(group.document, changes).new)
    return replace(group, spec=parse(document, GroupSpec).or_raise(), document=document).with_tasks(group.tasks)


def edit_between(old: Owner, new: Owner) -> Edit:
    return Edit(old.document.path, old.document.text, new.document.text)


def joined(edits: Iterable[Edit]) -> list[Edit]:
    """One edit for each file, from its first text to its last."""
    by_file: dict[Path, Edit] = {}
    for edit in edits:
        by_file[edit.path] = replace(by_file.get(edit.path, edit), new=edit.new)
    return list(by_file.values())


def group_changes(group: Group) -> dict[KeyPath, object]:
    """The declared totals and weighted scores that no longer fit `group.tasks`. None is added."""
    changes: dict[KeyPath, object] = {}
    summed = totals(group.tasks)
    for key, total in group.spec.totals or ():
        if total not in (None, summed[key]) and not is_waived(group, "group-total-mismatch", None, ("totals", key)):
            changes["totals", key] = summed[key]
    # The rule decides, because it allows for the rounding of the tasks' scores.
    wrong = {(problem.subset, problem.location) for problem in group_score_mismatch(group)}
    for subset, profile in group.spec.profiles.items():
        for metric, declared in profile.scores().items():
            path, weighted = ("profiles", subset, metric), weighted_score(group.tasks, subset, metric)
            is_wrong = (subset, group.document.locate(*path)) in wrong
            if is_wrong and weighted is not None and not is_waived(group, "group-score-mismatch", subset, path):
                changes[path] = _written_like(declared, weighted, SCORE_DECIMALS)
    return changes


def _subset_of(path: KeyPath) -> str | None:
    return str(path[1]) if path[0] == "profiles" else None


def _fits(declared: Any, measured: Any, key: str) -> bool:
    return not mismatches({key: declared}, {key: float(measured)})


def _written_like(declared: object, measured: Any, floor: int) -> object:
    """With the decimals of the declared figure, and more only where they are compared and are not zeros."""
    if not isinstance(declared, Decimal):
        return measured
    decimals = max(0, -int(declared.as_tuple().exponent))
    figure = rounded(measured, max(floor, decimals))
    return rounded(figure, max(decimals, -int(figure.normalize().as_tuple().exponent)))


def _rule_for(path: KeyPath) -> tuple[str, str | None]:
    subset = _subset_of(path)
    if subset is None:
        return RULE_OF_SECTION[str(path[0])], None
    return "score-mismatch" if path[-1] in METRIC_LABELS else "list-count-mismatch", subset
