"""A result as flat records, for a DataFrame or CSV. Figures keep their full precision."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from nanospec.systems.evaluation import Comparison, Difference, Evaluation, PerQuery, SystemScores

Record = dict[str, Any]

_TEST_FIELDS = ("p", "p_holm", "wins", "ties", "losses")
_FORMULA = re.compile(r"\s*[-=+@]|[\t\r\n]")


def records_of(result: SystemScores, per_query: bool) -> list[Record]:
    """A mean has a `weighting` and no `task`."""
    assert isinstance(result, Comparison | Evaluation)
    rows = list(_compared(result) if isinstance(result, Comparison) else _evaluated(result))
    if per_query:
        return [
            {key: row[key] for key in ("task", "system", "reference")} | {"query": query, **scores}
            for row, by_query in rows
            for query, scores in by_query.items()
        ]
    return [row for row, _ in rows]


def _head(
    table: Any, system: str, reference: bool, status: str, scores: Mapping[str, float], metrics: Sequence[str]
) -> Record:
    task = getattr(table, "task", None)
    return {
        "group": task.partition("/")[0] if task else table.group,
        "task": task,
        "weighting": getattr(table, "weighting", None),
        "system": system,
        "reference": reference,
        "status": status,
        "queries": table.queries,
        **{metric: scores.get(metric) for metric in metrics},
    }


def _tests(differences: Mapping[str, Difference], metrics: Sequence[str]) -> Record:
    names = {"difference": "value", **{name: name for name in _TEST_FIELDS}}
    return {
        f"{metric} {column}": getattr(differences.get(metric), name, None)
        for metric in metrics
        for column, name in names.items()
    }


def _compared(comparison: Comparison) -> Iterator[tuple[Record, PerQuery]]:
    for row in (*comparison.results, *comparison.means):
        head = _head(row, row.system, row.reference, row.status, row.scores, comparison.metrics)
        marks = {"baseline": comparison.baseline, "depth": row.depth, "shallow": " ".join(row.shallow) or None}
        yield head | _tests(row.differences, comparison.metrics) | marks, getattr(row, "per_query", {})


def _evaluated(evaluation: Evaluation) -> Iterator[tuple[Record, PerQuery]]:
    """A reference's row has the system's difference from it."""
    metrics = evaluation.metrics
    for table in (*evaluation.results, *evaluation.means):
        head = _head(table, evaluation.name, False, getattr(table, "status", "scored"), table.scores, metrics)
        yield head | _tests({}, metrics), getattr(table, "per_query", {})
        for each in table.references:
            head = _head(table, each.subset, True, "scored" if each.tested else "declared", each.scores, metrics)
            yield head | _tests(each.differences, metrics), each.per_query if head["task"] else {}


def as_csv(records: Sequence[Record]) -> str:
    """An apostrophe keeps a spreadsheet from taking a text for a formula."""

    def cell(value: object) -> object:
        return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value

    def line(row: Iterable[object]) -> str:
        # With another line end than its own, an older `csv` leaves a carriage return in a cell unquoted.
        csv.writer(text := io.StringIO()).writerow(map(cell, row))
        return text.getvalue().removesuffix("\r\n") + "\n"

    return "".join([*map(line, records[:1]), *(line(record.values()) for record in records)])
