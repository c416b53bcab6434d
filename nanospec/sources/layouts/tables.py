"""Tables in nanospec's own layout, which is also the Hub's: <table>/<task>.<ext>."""

from __future__ import annotations

import re

from nanospec.sources.layouts.base import (
    EVALUATION_SPLITS,
    Source,
    SourceLayout,
    Wanted,
    choose_split,
    entries,
    from_tables,
    stem_of,
)
from nanospec.spec.tasks import CORE_TABLES
from nanospec.tables.faults import fault
from nanospec.tables.locate import SHARD, find_table


def read(wanted: Wanted) -> Source | None:
    for root in (wanted.path, wanted.path / "data"):  # the second for a group's folder
        if all(entries(root / table) for table in CORE_TABLES):
            break
    else:
        return None
    tasks = list(dict.fromkeys(re.sub(f"{SHARD}$", "", stem_of(path)) for path in entries(root / "qrels")))
    task = choose_split(root / "qrels", tasks, wanted.split, (wanted.task, *EVALUATION_SPLITS))
    files = {table: find_table(root, table, task) for table in CORE_TABLES}
    for table, found in files.items():
        if not found:
            remedy = f"add {root / table / task}.parquet, in any format"
            raise fault("incomplete-data", root / table, None, f"{task} has no {table} table", remedy)
    return from_tables(
        wanted, files["corpus"], files["queries"], files["qrels"], task if task in EVALUATION_SPLITS else None
    )


LAYOUT = SourceLayout(
    "tables", "a folder of corpus/<task>.parquet, queries/<task>.parquet and qrels/<task>.parquet", read
)
