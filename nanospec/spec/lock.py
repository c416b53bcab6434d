"""A task's lock, <task>.lock: all that is derived from its spec and is not a figure."""

from __future__ import annotations

import contextlib
import json
import re
from pathlib import Path
from typing import Annotated, Any, Final, Self

from pydantic import Field, ValidationError

from nanospec.core.errors import InputError
from nanospec.core.findings import Finding, Location
from nanospec.core.report import Basis
from nanospec.core.wording import command_line
from nanospec.spec.base import ContentHash, Count, Model, Text, digest_of
from nanospec.spec.yaml.document import read_text

LOCK_SUFFIX: Final = ".lock"
LOCK_VERSION: Final = 2
MAX_LOCK_BYTES: Final = 50_000_000

_CONFLICT = re.compile(r"(?ms)^<{7}[^\n]*\n(?P<ours>.*?)(?:^\|{7}.*?)?^={7}\r?\n(?P<theirs>.*?)^>{7}[^\n]*\n")

Ends = Annotated[list[float], Field(min_length=2, max_length=2)]


class Derived(Model):
    def but(self, **changes: object) -> Self:
        return self.model_copy(update=changes)


class LockedTables(Derived):
    """The content hashes of corpus, queries and qrels. `order` is the hash of the corpus' order, which decides ties."""

    hashes: dict[str, ContentHash]
    order: ContentHash | None = None


class BuiltTables(LockedTables):
    """The tables that a source gave. `inputs` is the source's digest, and `files` has each file's pin.

    `pooled` has the documents that a pooled cut chose, so that a rebuild need not rank the whole source again. They
    stay valid when only `corrections` change, so `uncorrected` has the source's digest without those.
    """

    inputs: ContentHash | None = None
    uncorrected: ContentHash | None = None
    files: dict[str, str] = Field(default={})
    pooled: list[str] | None = None


class Cut(Derived):
    """How a task was cut from its source. `dropped` counts what was left out, by reason."""

    source: Text
    format: Text
    max_queries: Count
    max_documents: Count
    seed: Count | None = None
    dropped: dict[str, Count] = Field(default={})

    def source_queries(self, kept: int) -> int:
        """How many queries the cut could choose from, for a task that has `kept` of them."""
        return kept + self.dropped.get("queries_over_limit", 0) + self.dropped.get("queries_dropped_by_correction", 0)

    def source_documents(self, kept: int) -> int:
        """How many documents the cut could choose from. A left-out document counts once for each row that has it."""
        reasons = "documents_over_limit", "documents_dropped_by_correction"
        return kept + sum(self.dropped.get(reason, 0) for reason in reasons)


class PooledSubset(Derived):
    """A pooled subset's results on the whole source, with the `settings` that its recipe had then.

    `top` has each query's first ten documents, so that `ndcg` can be recomputed when labels change.
    """

    settings: dict[str, str | bool | int | float]
    top: dict[str, list[str]]
    ndcg: Annotated[float, Field(ge=0, le=1)]


class WholeSource(Derived):
    """What a pooled cut measured on the source's `documents`, which are counted by distinct id."""

    documents: Count
    subsets: dict[str, PooledSubset]


class Matchup(Derived):
    """On how many queries a profile's nDCG@10 beats, ties with and trails another's, and the paired test's `p`."""

    wins: Count
    ties: Count
    losses: Count
    p: Annotated[float, Field(ge=0, le=1)]


class Outcomes(Derived):
    """A profile's results for each query, in the order of the queries' ids.

    `ranks` has the rank of each first positive, or 0 if it is beyond the top 100, and `ndcg` has each nDCG@10. Each is
    one line of text, to keep the file short. `misses` has the top document of each query with no hit.

    `units` gives queries with the same positives the same number, and `distinct_positives` counts all positives. Locks
    of an earlier release have neither.

    `tie_range` is the range of nDCG@10 under other orders of ties. `cut_off` counts the documents that are longer than
    a dense model's `max_tokens`.
    """

    ranks: Annotated[str, Field(pattern=r"^\d{1,3}( \d{1,3})*$")]
    ndcg: Annotated[str, Field(pattern=r"^[01](\.\d+)?( [01](\.\d+)?)*$")]
    units: Annotated[str, Field(pattern=r"^\d{1,9}( \d{1,9})*$")] | None = None
    distinct_positives: Count | None = None
    interval: Ends | None = None
    misses: dict[str, str | None] = Field(default={})
    against: dict[str, Matchup] = Field(default={})
    tie_range: Ends | None = None
    cut_off: Count | None = None
    max_tokens: Count | None = None

    @property
    def first_ranks(self) -> list[int]:
        return [*map(int, self.ranks.split())]

    @property
    def scores(self) -> list[float]:
        return [*map(float, self.ndcg.split())]

    @property
    def query_units(self) -> list[int]:
        """The unit that each query is resampled with. If `units` is missing or does not fit, each query is its own."""
        units, queries = (self.units or "").split(), len(self.scores)
        numbers = {unit: number for number, unit in enumerate(dict.fromkeys(units))}
        return [numbers[unit] for unit in units] if len(units) == queries else [*range(queries)]


class HeldCheck(Derived):
    """How closely a check passed. Unless `basis` is `exact`, the other fields say what was measured and allowed."""

    basis: Basis | None = None
    measured: dict[str, float] = Field(default={})
    range: dict[str, Ends] = Field(default={})
    tolerance: float | None = None


class Record(Derived):
    """The checks that a profile passed. `inputs` is the digest of its figures, its recipe and its tables.

    `wide_range` marks a rerun that matched only within a wide range of tie orders. `rebuilt` marks checks that ran on a
    copy built from the source, rather than on the Hub's tables.
    """

    inputs: ContentHash
    checks: dict[str, HeldCheck]
    versions: dict[str, str] = Field(default={})
    wide_range: bool = False
    rebuilt: bool = False
    outcomes: Outcomes | None = None

    @property
    def claims(self) -> Record:
        """The part of the record that a rerun of this profile must confirm, without the statistics derived from it."""
        outcomes = self.outcomes and self.outcomes.but(units=None, distinct_positives=None, interval=None, against={})
        return self.but(versions={}, outcomes=outcomes)


class ListInputs(Derived):
    """The digests of what made a subset's lists. `models` has the hash of each model folder, by subset."""

    tables: ContentHash
    recipe: ContentHash
    models: dict[str, str] = Field(default={})


class LockedSubset(Derived):
    """`inputs` is None for lists made elsewhere, and `hash` is None for lists whose order varies by machine."""

    inputs: ListInputs | None = None
    hash: ContentHash | None = None
    versions: dict[str, str] = Field(default={})
    record: Record | None = None


class Lock(Derived):
    """`tables` are the task's published tables, and `built` are those that its source gave.

    The two differ for a task on the Hub. `waivers` has the figures that each waiver was recorded for.
    """

    task: str | None = None
    tables: LockedTables | None = None
    built: BuiltTables | None = None
    cut: Cut | None = None
    whole_source: WholeSource | None = None
    subsets: dict[str, LockedSubset] = Field(default={})
    waivers: dict[str, dict[str, str]] = Field(default={})

    @property
    def is_empty(self) -> bool:
        return not (self.tables or self.built or self.cut or self.subsets or self.waivers)

    @property
    def hashes(self) -> dict[str, str]:
        """The hashes of the tables and of each subset's lists."""
        lists = {name: subset.hash for name, subset in self.subsets.items() if subset.hash}
        return (self.tables.hashes if self.tables else {}) | lists

    @property
    def records(self) -> dict[str, Record]:
        return {name: subset.record for name, subset in self.subsets.items() if subset.record}

    def tables_of(self, *, rebuilt: bool) -> LockedTables | None:
        """The hashes to check against. A Hub task's `rebuilt` copy has other ids, and so its own hashes."""
        return self.built if rebuilt else self.tables

    def subset(self, name: str) -> LockedSubset:
        return self.subsets.get(name) or _NO_SUBSET

    def with_subset(self, name: str, **changes: object) -> Lock:
        subsets = self.subsets | {name: self.subset(name).but(**changes)}
        return self.but(subsets={key: subset for key, subset in subsets.items() if subset != _NO_SUBSET})

    def to_json(self) -> str:
        return with_checksum({"lock_version": LOCK_VERSION} | self.model_dump(exclude_defaults=True))


_NO_SUBSET: Final = LockedSubset.model_construct()
NO_LOCK: Final = Lock.model_construct()


def with_checksum(values: dict[str, Any]) -> str:
    """JSON with a checksum that reveals any edit, so that `sync` can trust a lock without measuring again."""
    return json.dumps(values | {"checksum": _checksum(values)}, indent=2) + "\n"


def without_checksum(text: str | bytes) -> dict[str, Any]:
    """Raises ValueError unless the text is as `with_checksum` wrote it."""
    values = json.loads(text)
    if not isinstance(values, dict) or values.pop("checksum", None) != _checksum(values):
        raise ValueError("it was edited after nanospec wrote it")
    return values


def _checksum(values: object) -> str:
    def measurable(value: object) -> object:
        if isinstance(value, dict):
            return {key: measurable(each) for key, each in value.items() if key != "versions"}
        return value

    return digest_of(measurable(values))


class LaterLockError(InputError):
    """A later release wrote the lock, so this one must not overwrite it."""


def sides_of_conflict(path: Path) -> list[Lock]:
    """Our side and their side of a lock with a merge conflict. The checksums are ignored, since they no longer fit."""
    text, sides = read_text(path, MAX_LOCK_BYTES), []
    for side in (r"\g<ours>", r"\g<theirs>") if _CONFLICT.search(text) else ():
        with contextlib.suppress(ValueError, AttributeError, RecursionError):
            values = json.loads(_CONFLICT.sub(side, text))
            sides.append(Lock.model_validate({key: values[key] for key in values.keys() & Lock.model_fields}))
    return sides


def load_lock(path: Path) -> Lock:
    text = read_text(path, MAX_LOCK_BYTES)
    try:
        written = json.loads(text)
        version = written.get("lock_version") if isinstance(written, dict) else None
        if isinstance(version, int) and version > LOCK_VERSION:
            message = f"the lock has version {version}, and this release reads up to {LOCK_VERSION}"
            raise LaterLockError([Finding("invalid-value", message, Location(path), "upgrade nanospec")])
        values = without_checksum(text)
        values.pop("lock_version", None)
        return Lock.model_validate(values)
    except ValidationError as invalid:
        cause = " ".join([*map(str, invalid.errors()[0]["loc"]), invalid.errors()[0]["msg"]])
    except (ValueError, RecursionError) as error:
        cause = "it has a merge conflict" if _CONFLICT.search(text) else str(error)
    remedy = f"restore it, or run `{command_line('sync', path.parent)}`, which measures the task and rewrites it"
    raise InputError([Finding("damaged-lock", f"the lock cannot be relied on: {cause}", Location(path), remedy)])
