"""Records of what `verify` reproduced, kept in verified.json beside a group's specs."""

from __future__ import annotations

import hashlib
import json
from pathlib import Path
from typing import Annotated, Final

from pydantic import Field, ValidationError

from nanospec.core.errors import InputError
from nanospec.core.findings import Finding, Location
from nanospec.spec.base import ContentHash, Model
from nanospec.spec.config import config_for
from nanospec.spec.tasks import Group, Task
from nanospec.spec.yaml.document import read_text
from nanospec.spec.yaml.writer import plain_values

RECORD_FILE: Final = "verified.json"
RECORD_VERSION: Final = 1

_MAX_BYTES = 50_000_000


class Record(Model):
    """`checks` holds the status of each check that held; `data` the content hashes of the tables they read."""

    fingerprint: ContentHash
    checks: dict[str, str]
    data: dict[str, ContentHash]
    versions: dict[str, str] = Field(default={})


class Records(Model):
    """By task name, then by subset name."""

    record_version: Annotated[int, Field(ge=1, le=RECORD_VERSION)] = RECORD_VERSION
    tasks: dict[str, dict[str, Record]] = Field(default={})

    def fitting(self, task: Task, subset: str) -> Record | None:
        """The record of a profile, unless its figures, recipe or declared data have changed since."""
        record = self.tasks.get(task.name, {}).get(subset)
        return record if record and subset in task.subsets and record.fingerprint == fingerprint(task, subset) else None

    def to_json(self) -> str:
        return json.dumps(self.model_dump(), indent=2, sort_keys=True) + "\n"


def record_path(group: Group) -> Path:
    return group.folder / RECORD_FILE


def load_records(group: Group) -> Records:
    path = record_path(group)
    if not path.exists():
        return Records()
    try:
        return Records.model_validate_json(read_text(path, _MAX_BYTES))
    except ValidationError as invalid:
        error = invalid.errors()[0]
        message = f"not a record of `verify`: {' '.join([*map(str, error['loc']), error['msg']])}"
        remedy = f"delete it, and run `nanospec verify {group.folder} --record`"
        raise InputError([Finding("unreadable-file", message, Location(path), remedy)]) from invalid


def fingerprint(task: Task, subset: str) -> str:
    """Covers a profile's figures and recipe, and all that the spec says about the data."""
    described = plain_values(task.spec)
    content = {key: described.get(key) for key in ("counts", "positives_per_query", "mean_chars")}
    content["lists"] = task.spec.hashes.get(subset)
    content["config"] = plain_values(config_for(task, subset, task.group.folder))
    return "sha256:" + hashlib.sha256(json.dumps(content, sort_keys=True, default=str).encode()).hexdigest()
