"""Records of what `verify` reproduced, kept in verified.json beside a group's specs."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated, Final

from pydantic import Field, ValidationError

from nanospec.core.errors import InputError
from nanospec.core.findings import Finding, Location
from nanospec.core.report import Basis
from nanospec.core.wording import command_line
from nanospec.spec.base import ContentHash, Count, Model
from nanospec.spec.yaml.document import read_text

RECORD_FILE: Final = "verified.json"
RECORD_VERSION: Final = 1


_MAX_BYTES = 50_000_000


_Ends = Annotated[list[Annotated[float, Field(ge=0, le=1)]], Field(min_length=2, max_length=2)]


class Matchup(Model):
    """On how many queries a profile's nDCG@10 is above, level with and below another's. `p` is of the paired test."""

    wins: Count
    ties: Count
    losses: Count
    p: Annotated[float, Field(ge=0, le=1)]


class Outcomes(Model):
    """What a profile's lists do, query by query, in the order of the queries' ids.

    `ranks` has the rank of each first positive, or 0 if it is beyond the top 100, and `ndcg` each nDCG@10. Both are
    one line of text, to keep the file short. `misses` has what came first where the top 10 holds no positive.
    `tie_range` is the nDCG@10 that other orders of equal scores give. `cut_off` counts the documents that are longer
    than a dense model's `max_tokens`.
    """

    ranks: Annotated[str, Field(pattern=r"^\d{1,3}( \d{1,3})*$")]
    ndcg: Annotated[str, Field(pattern=r"^[01](\.\d+)?( [01](\.\d+)?)*$")]
    interval: _Ends | None = None
    misses: dict[str, str | None] = Field(default={})
    against: dict[str, Matchup] = Field(default={})
    tie_range: _Ends | None = None
    cut_off: Count | None = None
    max_tokens: Count | None = None

    @property
    def scores(self) -> list[float]:
        return [*map(float, self.ndcg.split())]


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
    outcomes: Outcomes | None = None

    def is_of_same_tables(self, other: Record) -> bool:
        return all(self.data.get(table) == other.data.get(table) for table in ("corpus", "queries", "qrels"))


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
        anew = command_line("verify", folder, "--record", "--overwrite")
        remedy = f"mend it, as after a merge conflict; or record all anew: `{anew}`"
        raise InputError([Finding("unreadable-file", message, Location(path), remedy)]) from invalid
