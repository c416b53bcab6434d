"""Updates verified.json with what a run of `verify` reproduced."""

from __future__ import annotations

from collections.abc import Mapping

from nanospec.core.errors import InputError
from nanospec.core.files import write_atomically
from nanospec.spec.records import Record, Records, load_records, record_path
from nanospec.spec.tasks import CORE_TABLES, Group, Task


def update_records(group: Group, fresh: Mapping[Task, Mapping[str, Record | None]]) -> None:
    """Records of profiles that were not checked stay while they fit. A profile that failed loses its record."""
    try:
        earlier = load_records(group)
    except InputError:
        earlier = Records()
    tasks = {} if group.whole else dict(earlier.tasks)
    for task in group.tasks:
        checked = fresh.get(task, {})
        records = {
            subset: _merged(earlier.fitting(task, subset), checked[subset])
            if subset in checked
            else earlier.fitting(task, subset)
            for subset in task.spec.profiles
        }
        tasks[task.name] = {subset: record for subset, record in records.items() if record and record.checks}
    updated = Records(tasks={name: records for name, records in tasks.items() if records})
    if updated != earlier or record_path(group).exists():
        write_atomically(record_path(group), updated.to_json())


def _merged(earlier: Record | None, fresh: Record | None) -> Record | None:
    """A check that could not run this time keeps its earlier result, if that was on the same data."""
    if not (earlier and fresh) or any(earlier.data.get(table) != fresh.data[table] for table in CORE_TABLES):
        return fresh
    update = {key: getattr(earlier, key) | getattr(fresh, key) for key in ("checks", "data", "versions")}
    return fresh.model_copy(update=update)
