"""Records of what `verify` reproduced, kept in verified.json beside a group's specs."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated, Final

from pydantic import Field, ValidationError

from nanospec.core.errors import InputError
from nanospec.core.findings import Finding, Location
from nanospec.core.report import Basis
from nanospec.spec.base import ContentHash, Model
from nanospec.spec.yaml.document import read_text

RECORD_FILE: Final = "verified.json"
RECORD_VERSION: Final = 1


_MAX_BYTES = 50_000_000


class Record(Model):
    """`checks` holds the status of each check that held; `data` the content hashes of the tables they read.

    By check, `basis` says what it held on; where that is not `exact`, `measured` and `range` or `tolerance` say more.
    `wide_range` marks a rerun that held only within a wide range of orders, which no stored lists settled.
    `rebuilt` marks a copy of a Hub group's task that was built from its source, with ids of its own.
    `order` is the hash of the corpus' order, where that decides the rerun's ties.
    """

    fingerprint: ContentHash
    checks: dict[str, str]
    data: dict[str, ContentHash]
    versions: dict[str, str] = Field(default={})
    basis: dict[str, Basis] = Field(default={})
    measured: dict[str, dict[str, float]] = Field(default={})
    range: dict[str, dict[str, Annotated[list[float], Field(min_length=2, max_length=2)]]] = Field(default={})
    tolerance: dict[str, float] = Field(default={})
    wide_range: bool = False
    rebuilt: bool = False
    order: ContentHash | None = None


class Records(Model):
    """By task name, then by subset name."""

    record_version: Annotated[int, Field(ge=1, le=RECORD_VERSION)] = RECORD_VERSION
    tasks: dict[str, dict[str, Record]] = Field(default={})

    def to_json(self) -> str:
        return (
            json.dumps(
                {"record_version": RECORD_VERSION, "tasks": {}} | self.model_dump(exclude_defaults=True),
                indent=2,
                sort_keys=True,
            )
            + "\n"
        )


def load_records(folder: Path) -> dict[str, dict[str, Record]]:
    path = folder / RECORD_FILE
    if not path.exists():
        return {}
    try:
        return Records.model_validate_json(read_text(path, _MAX_BYTES)).tasks
    except ValidationError as invalid:
        error = invalid.errors()[0]
        message = f"not a record of `verify`: {' '.join([*map(str, error['loc']), error['msg']])}"
        remedy = (
            f"mend it, as after a merge conflict; or record all anew: `nanospec verify {folder} --record --overwrite`"
        )
        raise InputError([Finding("unreadable-file", message, Location(path), remedy)]) from invalid
