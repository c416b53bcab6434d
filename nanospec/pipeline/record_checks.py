"""Holds a record to a fresh run. What may differ between processors is held to its range or its tolerance."""

from __future__ import annotations

from collections.abc import Iterator
from statistics import fmean

from nanospec.core.errors import UnavailableError
from nanospec.core.findings import Finding
from nanospec.pipeline.loaded_task import LoadedTask
from nanospec.pipeline.locking import stale_value
from nanospec.pipeline.open_orders import leaves_ties_open, lists_elsewhere, open_sources
from nanospec.pipeline.outcomes import by_query, with_statistics
from nanospec.scoring.comparison import declared_figures, mismatches, range_of
from nanospec.spec.digests import recipes_behind, varies_with_machine
from nanospec.spec.figures import SCORE_DECIMALS, TOP_CUTOFF, margin_of
from nanospec.spec.lock import HeldCheck, Outcomes, Record
from nanospec.spec.recipes import DenseRecipe
from nanospec.spec.tasks import Task

Difference = tuple[tuple[str, ...], object, object]
"""The keys of a value, what the lock has there, and what is right."""

# Each query's nDCG@10 is kept with six decimals.
_ROUNDING = 2e-6
# Cards pass over a narrower range of ties.
_NEAR_TIES = 0.005


def statistics_findings(task: Task) -> Iterator[Finding]:
    """Intervals and paired tests follow from the recorded queries, so they need no data."""
    right = with_statistics(task).records
    for name, record in task.lock.records.items():
        locked, derived = record.outcomes, right[name].outcomes
        for key in ("interval", "against") if locked and derived else ():
            if getattr(locked, key) != getattr(derived, key):
                yield stale_value(task, ("subsets", name, "record", "outcomes", key), getattr(locked, key), getattr(derived, key))


def record_findings(loaded: LoadedTask, name: str, locked: Record, fresh: Record) -> Iterator[Finding]:
    for keys, *values in record_differences(loaded, name, locked, fresh):
        yield stale_value(loaded.task, ("subsets", name, "record", *keys), *values)


def record_differences(loaded: LoadedTask, name: str, locked: Record, fresh: Record) -> Iterator[Difference]:
    """Only for the checks that ran this time. The others are reported as not run."""
    varies = varies_with_machine(loaded.task, name)
    for check, held in locked.checks.items():
        if held.basis and (now := fresh.checks.get(check)) and held != now:
            if not (check == "rerun" and varies and _could_hold_elsewhere(loaded, name, held, now)):
                yield ("checks", check), held, now
    if "rerun" in locked.checks and "rerun" in fresh.checks and locked.wide_range != fresh.wide_range:
        if {locked.checks["rerun"].basis, fresh.checks["rerun"].basis} != {"exact", "ties"} or not _may_be_wide(locked):
            if locked.checks["rerun"].basis and not _has_dense(loaded.task, name):
                yield ("wide_range",), locked.wide_range, fresh.wide_range
    if locked.outcomes and fresh.outcomes:
        for key, *values in _outcome_differences(loaded, name, locked, fresh):
            yield ("outcomes", key), *values  # type: ignore[misc]


def _may_be_wide(record: Record) -> bool:
    """Only a rerun that needed its range can be marked for having a wide one."""
    return record.wide_range == bool(record.checks["rerun"].range)
