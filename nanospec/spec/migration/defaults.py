"""Writes out the defaults of version 1 wherever a declared figure depends on them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import Any

from nanospec.core.files import base_name
from nanospec.spec.models import GroupSpec
from nanospec.spec.tasks import Group, fused_from
from nanospec.spec.yaml.document import KeyPath
from nanospec.spec.yaml.values import REMOVE, change, value_at
from nanospec.spec.yaml.writer import plain_values

Values = dict[str, Any]

_OTHER_FORMAT = re.compile(r"\.(jsonl?|ndjson|[ct]sv|parquet|pq|arrow|txt|md|html?|xml)(\.\w+)?$")


def read_task(values: Values, group: GroupSpec | None) -> None:
    """Upgrades a task's raw values. They are not validated yet, so any of them may have the wrong type."""
    if values.get("spec_version") == 1:
        change(values, task_changes(values, group))


def read_config(values: Values) -> None:
    if values.get("config_version") == 1:
        change(values, _recipe_defaults(values, _mapping(values, "subsets")) | {("built_from",): REMOVE})


def task_changes(values: Values, group: GroupSpec | None) -> dict[KeyPath, object]:
    """The changes that upgrade a task. One with no figures gets the new defaults, and what the lock takes is
    removed."""
    changes = _recipe_defaults(values, _scored(values, group)) if "subsets" in values else {}
    has_figures = bool(values.get("counts") or values.get("profiles"))
    if isinstance(values.get("source"), dict) and isinstance(cut := values["source"].get("cut", {}), dict):
        changes |= _cut_defaults(cut, has_figures)
    for name in _mapping(values, "source", "files") if has_figures else ():
        if "element" in (file := _mapping(values, "source", "files", name)):
            changes["source", "files", name, "plain_tags"] = True
        elif values["source"].get("layout") != "squad" and _may_hold_workbooks(file):
            changes["source", "files", name, "plain_cells"] = True
    if "hashes" in values:
        changes["hashes",] = REMOVE
    if "cut" in (provenance := _mapping(values, "provenance")):
        changes[("provenance", "cut") if len(provenance) > 1 else ("provenance",)] = REMOVE
    return changes


def group_defaults(group: Group) -> dict[KeyPath, object]:
    """The old defaults of those recipes of the group that some task's scores come from."""
    used = set()
    for task in group.tasks:
        scored = {name for name in task.spec.profiles if name in task.subsets}
        behind = scored.union(*(fused_from(task.subsets, name) for name in scored))
        used |= {name for name in behind if not (name in task.spec.subsets and task.spec.subsets[name].recipe)}
    subsets = {name: plain_values(subset) for name, subset in group.spec.subsets.items()}
    return _recipe_defaults({"subsets": subsets}, used if group.whole else subsets)


def _mapping(values: Values, *path: str) -> Values:
    found = value_at(values, path)
    return found if isinstance(found, dict) else {}


def _scored(values: Values, group: GroupSpec | None) -> set[str]:
    """The subsets with a profile, and those that they are fused from."""
    reached: set[str] = set()
    waiting = list(_mapping(values, "profiles"))
    while waiting:
        if (name := str(waiting.pop())) not in reached:
            reached.add(name)
            own, shared = _mapping(values, "subsets", name, "recipe"), group and group.subsets.get(name)
            sources = own.get("of") if own else getattr(shared and shared.recipe, "of", None)
            waiting += sources if isinstance(sources, list) else []
    return reached


def _recipe_defaults(values: Values, names: Iterable[str]) -> dict[KeyPath, object]:
    changes: dict[KeyPath, object] = {}
    for name in (name for name in _mapping(values, "subsets") if name in names):
        recipe, old = _mapping(values, "subsets", name, "recipe"), dict[str, object]()
        if recipe.get("engine") in ("bm25s", "pyserini"):
            old = {"normalize": False}
        elif recipe.get("engine") == "dense":
            old = {key: "" for key in ("query_prompt", "document_prompt") if f"{key}_name" not in recipe}
            old["similarity"] = "cosine"
        changes |= {("subsets", name, "recipe", key): value for key, value in old.items() if key not in recipe}
    return changes


def _may_hold_workbooks(file: Values) -> bool:
    """The name of a folder, glob or archive does not show what is in it."""
    name = base_name(str(file.get("member") or file.get("url") or file.get("path"))).lower()
    if "sheet" in file or file.get("format") == "xlsx" or name.endswith((".xlsx", ".xls")):
        return True
    goes_by_content = file.get("format") in (None, "auto", "csv", "tsv") and "separator" not in file
    return goes_by_content and not _OTHER_FORMAT.search(name)


def _cut_defaults(cut: Mapping[str, Any], has_figures: bool) -> dict[KeyPath, object]:
    if not has_figures:
        return {("source", "cut", "fill"): REMOVE} if cut.get("fill") is True else {}
    order = "sample" if "seed" in cut else "first"
    old = {"select": order, "fill": order, "repeated_queries": "drop", "negatives": "drop"}
    return {("source", "cut", key): value for key, value in old.items() if cut.get(key, True) is True}
