"""Builds the lists that a task lacks, for `sync --build`."""

from __future__ import annotations

import tempfile
from collections.abc import Mapping
from dataclasses import replace
from graphlib import TopologicalSorter
from pathlib import Path

from nanospec.baselines.runner import Runner, RunOptions
from nanospec.core.errors import UnavailableError
from nanospec.core.findings import Finding
from nanospec.spec.config import config_for
from nanospec.spec.tasks import Subset, Task
from nanospec.tables.dataset import StoredLists, TaskData
from nanospec.tables.hub import fetched_root
from nanospec.tables.rows import RankedList
from nanospec.tables.writer import write_lists
from nanospec.validators.rankings import ranking_rules


def sources_first(task: Task) -> list[Subset]:
    order = TopologicalSorter({name: subset.sources for name, subset in task.subsets.items()}).static_order()
    return [task.subsets[name] for name in order]


def build_lists(
    task: Task, data: TaskData, subset: Subset, at_hand: Mapping[str, StoredLists], *, trust_remote_code: bool
) -> tuple[StoredLists, list[Finding]]:
    """The lists, under the file name that they are to have, and what running the recipe found.

    A fusion takes the lists `at_hand`, by table."""
    _refuse_fetched_copy(task, data.root)
    # The runner fuses from files, and those of this run are not in place until all are known to be sound.
    with tempfile.TemporaryDirectory(prefix="nanospec-") as scratch:
        for source in subset.sources:
            table = task.subsets[source].table
            if table not in at_hand:
                raise UnavailableError(f"it is fused from `{source}`, which has no lists; build or add those first")
            write_lists(Path(scratch, table, f"{task.name}.parquet"), at_hand[table].lists)
        options = RunOptions(trust_remote_code=trust_remote_code, fuse_stored=True)
        runner = Runner(replace(data, root=Path(scratch)), task.group.folder, options)
        ranking = runner.build(config_for(task, subset.name, task.group.folder))
    extension = ".jsonl" if data.files["corpus"][0].suffix == ".jsonl" else ".parquet"
    file = data.root / subset.table / f"{task.name}{extension}"
    rows = [RankedList(query, ids, file, row) for row, (query, ids) in enumerate(ranking.lists.items(), 1)]
    return StoredLists((file,), rows), ranking_rules.run(task.id, data, subset.name, ranking)


def _refuse_fetched_copy(task: Task, root: Path) -> None:
    source = task.group.spec.data
    fetched = fetched_root(source.hub, source.revision) if source and source.hub else None
    if fetched and fetched.resolve() == root.resolve():
        raise UnavailableError(
            f"the data is the Hub's fetched copy, which is never written to; "
            f"copy it with `cp -RL {fetched} DIR/{task.group.name}`, and pass --data DIR"
        )
