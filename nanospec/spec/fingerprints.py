"""Which record of `verify` still speaks of a profile."""

from __future__ import annotations

import hashlib
import json

from nanospec.spec.records import Record
from nanospec.spec.tasks import Task


def fingerprint(task: Task, subset: str) -> str:
    """Covers a profile's figures and recipe, and all that the spec says about the data."""
    from nanospec.spec.config import config_for
    from nanospec.spec.yaml.writer import plain_values

    described = plain_values(task.spec)
    content = {key: described.get(key) for key in ("counts", "positives_per_query", "mean_chars")}
    content["lists"] = task.spec.hashes.get(subset)
    content["config"] = plain_values(config_for(task, subset, task.group.folder))
    return "sha256:" + hashlib.sha256(json.dumps(content, sort_keys=True, default=str).encode()).hexdigest()


def fitting_record(task: Task, subset: str) -> Record | None:
    """The record of a profile, unless its figures, recipe or declared data have changed since."""
    record = task.group.records.get(task.name, {}).get(subset)
    return record if record and subset in task.subsets and record.fingerprint == fingerprint(task, subset) else None
