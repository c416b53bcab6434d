"""Records in a task's lock what a run reproduced."""

from __future__ import annotations

import logging
from collections.abc import Mapping
from dataclasses import replace

from nanospec.core.report import Report
from nanospec.pipeline.loaded_task import LoadedTask
from nanospec.pipeline.locking import with_tables, without_stale_records
from nanospec.scoring.comparison import Span
from nanospec.spec.base import digest_of
from nanospec.spec.digests import fitting_record, record_digest
from nanospec.spec.figures import MAX_DECIMALS, METRICS
from nanospec.spec.lock import HeldCheck, Lock, Record
from nanospec.tables.roots import is_rebuilt


def record_of(loaded: LoadedTask, report: Report, versions: dict[str, str]) -> Record:
    """Its `inputs` are set once it is in a lock."""
    checks = {}
    for result in (result for result in report.results if result.holds and not result.fused_stored):
        checks[result.check] = HeldCheck(basis=result.basis)
        if result.basis != "exact":
            measured: dict[str, float] = {
                key: round(result.measured[key], MAX_DECIMALS) for key in METRICS if key in result.declared
            }
            span: Span = {
                key: [round(end, MAX_DECIMALS) for end in result.range[key]] for key in METRICS if result.range
            }
            checks[result.check] = HeldCheck(
                basis=result.basis, measured=measured, range=span, tolerance=result.tolerance
            )
    return Record(
        inputs=digest_of(None),
        checks=checks,
        versions=versions,
        rebuilt=is_rebuilt(loaded.task, loaded.data),
        wide_range=any(finding.rule == "wide-tie-range" for finding in report.findings),
    )


def with_records(loaded: LoadedTask, fresh: Mapping[str, Record | None]) -> Lock:
    """The lock with the records of this run.

    Records of profiles that were not checked stay while they fit. A profile that failed loses its record.
    """
    from nanospec.pipeline.outcomes import with_statistics, with_units

    task = loaded.task
    if any(fresh.values()):
        task = replace(task, lock=with_tables(task.lock, task, loaded.data, accept=True))
    lock = without_stale_records(task)
    for name, record in fresh.items():
        if (earlier := fitting_record(task, name)) and not record:
            logging.getLogger("nanospec").warning("%s: `%s` does not hold, so its record is removed", task.id, name)
        if record and "rescore" in record.checks and not record.rebuilt:
            lock = lock.with_subset(name, hash=loaded.stored(name).stored.hash)
        record = record and _merged(loaded, name, earlier, record)
        is_kept = record and record.checks
        inputs = record and record_digest(replace(task, lock=lock), name, record)
        lock = lock.with_subset(name, record=record.but(inputs=inputs) if record and is_kept else None)
    return with_statistics(replace(task, lock=with_units(lock, loaded)))


def _merged(loaded: LoadedTask, name: str, earlier: Record | None, fresh: Record) -> Record:
    """A record that this run bears out stays as it is, so that no other machine rewrites it. It only gains checks."""
    from nanospec.pipeline.record_checks import record_differences

    if not earlier or (earlier.rebuilt and not fresh.rebuilt):
        return fresh
    if earlier.rebuilt != fresh.rebuilt:  # what held on the Hub's own tables says more
        return earlier
    if any(record_differences(loaded, name, earlier, fresh)):
        return fresh
    vague = {check: held for check, held in earlier.checks.items() if not held.basis}
    gained = {check: held for check, held in fresh.checks.items() if check not in earlier.checks or check in vague}
    if not gained and (earlier.outcomes or not fresh.outcomes):
        return earlier
    of_rerun = fresh if "rerun" in gained or ("rerun" in fresh.checks and "rescore" in gained) else earlier
    return of_rerun.but(
        checks=earlier.checks | gained,
        versions=earlier.versions | fresh.versions,
        outcomes=of_rerun.outcomes or fresh.outcomes or earlier.outcomes,
    )
