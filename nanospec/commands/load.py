"""`load`: one task's tables, for other programs."""

from __future__ import annotations

from nanospec.core.errors import NanospecError
from nanospec.core.files import StrPath
from nanospec.core.wording import some_of
from nanospec.interop.adapters.task_tables import TaskTables, checked_tasks, tables_of
from nanospec.pipeline.catalogue import Catalogue


def load(path: StrPath, *, data: StrPath | None = None) -> TaskTables:
    """Load the tables of the task at `path`. Raises `InputError` if they are not what its spec declares."""
    catalogue = Catalogue(path, data).usable()
    if len(catalogue.tasks) > 1:
        files = some_of([str(task.document.path) for task in catalogue.tasks])
        raise NanospecError(f"{path} holds {len(catalogue.tasks):,} tasks; name the file of one: {files}")
    return tables_of(checked_tasks(catalogue)[0])
