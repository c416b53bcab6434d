"""A result as flat records, for a DataFrame or CSV. Figures keep their full precision."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import Any

from nanospec.systems.standings import MeanStanding, Standings, TaskStanding

Record = dict[str, Any]

_TEST_FIELDS = {"difference": "value", **{name: name for name in ("p", "p_holm", "wins", "ties", "losses")}}
_SETTINGS = ("model", "weights", "query_prompt", "document_prompt", "similarity")
# A negative number, which an id may be, is no formula.
_FORMULA = re.compile(r"(?!-[0-9]+\Z)(\s*[-=+@]|[\t\r\n])")


def records_of(result: Standings, per_query: bool) -> list[Record]:
    """A mean has a `weighting` and no `task`."""
    if not per_query:
        return [_record(row, result) for row in result.rows]
    return [
        {"task": row.task, "system": row.system, "reference": row.reference, "query": query, **scores}
        for row in result.rows
        if isinstance(row, TaskStanding)
        for query, scores in row.per_query.items()
    ]


def _record(row: TaskStanding | MeanStanding, result: Standings) -> Record:
    metrics = result.metrics
    record: Record = {
        "group": row.task.partition("/")[0] if isinstance(row, TaskStanding) else row.group,
        **{key: getattr(row, key, None) for key in ("task", "weighting", "system", "reference", "status", "queries")},
        **{metric: row.scores.get(metric) for metric in metrics},
    }
    for metric in metrics:
        test = row.differences.get(metric)
        record |= {f"{metric} {column}": getattr(test, name, None) for column, name in _TEST_FIELDS.items()}
    record |= {"baseline": result.baseline, "depth": row.depth, "shallow": " ".join(row.shallow) or None}
    for metric in metrics:
        of_difference = getattr(row.differences.get(metric), "interval", None)
        for name, ends in ((metric, row.intervals.get(metric)), (f"{metric} difference", of_difference)):
            record |= dict(zip((f"{name} low", f"{name} high"), ends or (None, None), strict=True))
    settings = result.settings.get(row.system, {})
    return record | {"version": getattr(row, "version", None)} | {key: settings.get(key) for key in _SETTINGS}


def as_csv(records: Sequence[Record]) -> str:
    """An apostrophe keeps a spreadsheet from taking a text for a formula."""

    def cell(value: object) -> object:
        return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value

    def line(row: Iterable[object]) -> str:
        # With another line end than its own, an older `csv` leaves a carriage return in a cell unquoted.
        csv.writer(text := io.StringIO()).writerow(map(cell, row))
        return text.getvalue().removesuffix("\r\n") + "\n"

    return "".join([*map(line, records[:1]), *(line(record.values()) for record in records)])
