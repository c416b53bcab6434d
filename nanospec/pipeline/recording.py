"""Updates verified.json with what a run of `verify` reproduced."""

from __future__ import annotations

import contextlib
import logging
from collections.abc import Iterator, Mapping, Sequence

from nanospec.core.files import locked, write_atomically
from nanospec.core.report import Report
from nanospec.pipeline.loaded_task import LoadedTask
from nanospec.spec.figures import MAX_DECIMALS, METRICS
from nanospec.spec.fingerprints import fingerprint, fitting_record, goes_by_order
from nanospec.spec.records import RECORD_FILE, Record, Records, load_records
from nanospec.spec.tasks import Group, Task
from nanospec.tables.roots import is_rebuilt


def update_records(group: Group, fresh: Mapping[Task, Mapping[str, Record | None]]) -> None:
    """Records of profiles that were not checked stay while they fit. A profile that failed loses its record."""
    from nanospec.pipeline.outcomes import with_matchups

    tasks = {} if group.whole else dict(group.records)
    for task in group.tasks:
        earlier = {subset: fitting_record(task, subset) for subset in task.spec.profiles}
        records = earlier | {subset: _merged(earlier[subset], record) for subset, record in fresh.get(task, {}).items()}
        for subset in (subset for subset, record in records.items() if earlier[subset] and not record):
            logging.getLogger("nanospec").warning("%s: `%s` does not hold, so its record is removed", task.id, subset)
        tasks[task.name] = {subset: record for subset, record in records.items() if record and record.checks}
    checked = {(task.name, subset) for task, records in fresh.items() for subset in records if task.group is group}
    with locked(group.folder):
        # Another command may have recorded, or removed a record, since the group was loaded.
        on_disk = group.records if group.record_faults else load_records(group.folder)
        for name, subset in {(task, key) for each in (on_disk, group.records) for task in each for key in each[task]}:
            now = on_disk.get(name, {}).get(subset)
            if now != group.records.get(name, {}).get(subset) and (name, subset) not in checked:
                others = {key: record for key, record in tasks.get(name, {}).items() if key != subset}
                tasks[name] = others | ({subset: now} if now else {})
        # Only now are the rivals known.
        tasks |= {task.name: with_matchups(tasks[task.name]) for task in group.tasks if fresh.get(task)}
        updated = Records(tasks={name: records for name, records in tasks.items() if records})
        path = group.folder / RECORD_FILE
        if updated.tasks or path.exists():
            write_atomically(path, updated.to_json())


@contextlib.contextmanager
def records_set_aside(groups: Sequence[Group]) -> Iterator[None]:
    """Records that are about to be written anew are not held against the data."""
    earlier = [group.records for group in groups]
    for group in groups:
        group.records = {}
    yield
    for group, records in zip(groups, earlier, strict=True):
        group.records = records


def record_of(
    loaded: LoadedTask, subset: str, report: Report, data: dict[str, str], versions: dict[str, str]
) -> Record:
    task = loaded.task
    held = [result for result in report.results if result.holds and not result.fused_stored]
    inexact = [result for result in held if result.basis != "exact"]
    return Record(
        fingerprint=fingerprint(task, subset),
        checks={result.check: result.status for result in held},
        data=data,
        versions=versions,
        rebuilt=is_rebuilt(task, loaded.data),
        order=loaded.data.order if goes_by_order(task, subset) else None,
        wide_range=any(finding.rule == "wide-tie-range" for finding in report.findings),
        basis={result.check: result.basis for result in held if result.basis},
        measured={
            each.check: {
                metric: round(each.measured[metric], MAX_DECIMALS) for metric in METRICS if metric in each.declared
            }
            for each in inexact
        },
        range={
            each.check: {metric: [round(end, MAX_DECIMALS) for end in each.range[metric]] for metric in METRICS}
            for each in inexact
            if each.range
        },
        tolerance={result.check: result.tolerance for result in inexact if result.tolerance},
    )


def _merged(earlier: Record | None, fresh: Record | None) -> Record | None:
    """A check that could not run this time keeps its earlier result, if that was on the same data."""
    if not (earlier and fresh) or not earlier.is_of_same_tables(fresh):
        return fresh
    if earlier.order not in (None, fresh.order):
        return fresh
    kept = {
        key: {name: each for name, each in value.items() if key in ("data", "versions") or name not in fresh.checks}
        for key, value in earlier
        if isinstance(value, dict)
    }
    rerun = earlier if "rerun" in earlier.checks.keys() - fresh.checks.keys() else fresh
    of_rerun = {"wide_range": rerun.wide_range, "outcomes": rerun.outcomes or fresh.outcomes or earlier.outcomes}
    return fresh.model_copy(update={key: value | getattr(fresh, key) for key, value in kept.items()} | of_rerun)
