"""Which record of `verify` still speaks of a profile."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from nanospec.spec.base import digest_of
from nanospec.spec.records import Record
from nanospec.spec.tasks import Task, fused_from


def fingerprint(task: Task, subset: str) -> str:
    """Covers a profile's figures and recipe, and all that the spec says about the data."""
    from nanospec.spec.config import config_for
    from nanospec.spec.yaml.writer import plain_values

    described = plain_values(task.spec)
    content = {key: described.get(key) for key in ("counts", "positives_per_query", "mean_chars")}
    content["lists"] = task.spec.hashes.get(subset)
    content["config"] = plain_values(config_for(task, subset, task.group.folder))
    return digest_of(content)


def fitting_record(task: Task, subset: str) -> Record | None:
    """The record of a profile, unless its figures, recipe or declared data have changed since."""
    record = task.group.records.get(task.name, {}).get(subset)
    return record if record and subset in task.subsets and record.fingerprint == fingerprint(task, subset) else None


def list_inputs(task: Task, subset: str, hashes: Mapping[str, str], corpus_order: Iterable[str]) -> str:
    """Covers all that decides a subset's lists and what they score."""
    judging: Any = {"label": True, "recipe": {"versions", "tolerance", "pyserini_tolerance"}}
    names = {subset} | fused_from(task.subsets, subset)
    subsets = {name: task.subset_specs[name].model_dump(exclude=judging, exclude_defaults=True) for name in names}
    return digest_of([hashes, [*corpus_order], subsets, task.language, task.recall, task.exclude_self_matches])
