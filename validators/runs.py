"""A user's run file, held against the task that it is scored on."""

from __future__ import annotations

import math
from collections.abc import Container, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

from nanospec.core.findings import Location
from nanospec.core.wording import counted, quoted, some_of
from nanospec.scoring.ordering import ties_decide, trec_order
from nanospec.tables.dataset import TaskData
from nanospec.tables.rows import RunRow
from nanospec.tables.trec_ids import unescape_id
from nanospec.validators.registry import Problem, RuleSet, declare
from nanospec.validators.repeats import collapse, place_of

SAFEGUARD_TAG = "+safeguard"

_TOPIC = "Runs"
_HOLD_ANY_ID = {".csv", ".json", ".jsonl", ".ndjson", ".parquet", ".pq", ".tab", ".tsv"}


@dataclass(eq=False)
class UserRun:
    """`rows` keep their ids as written, because those decide ties."""

    file: Path
    rows: list[RunRow]
    data: TaskData

    def query(self, written: str) -> str:
        return self._meant(written, self.data.queries)

    def document(self, written: str) -> str:
        return self._meant(written, self.data.corpus)

    def _meant(self, written: str, known: Container[str]) -> str:
        """`a%20b` may stand for `a b` or for itself. Where the task has both, the file's format decides."""
        if "%" not in written or (plain := unescape_id(written)) not in known:
            return written
        return written if written in known and _HOLD_ANY_ID.intersection(self.file.suffixes) else plain

    @cached_property
    def tie_groups(self) -> dict[str, list[list[str]]]:
        """Rows with no score are left out, and a repeated document keeps its highest one."""
        scores: dict[str, dict[str, float]] = {}
        for row in self.rows:
            if not math.isnan(row.score):
                own = scores.setdefault(self.query(row.query_id), {})
                own[row.document_id] = max(row.score, own.get(row.document_id, -math.inf))
        return {
            query: [[self.document(written) for written in tied] for tied in trec_order(own)]
            for query, own in scores.items()
        }

    @property
    def lists(self) -> dict[str, list[str]]:
        return {query: [document for tied in groups for document in tied] for query, groups in self.tie_groups.items()}


run_rules: RuleSet[[UserRun]] = RuleSet(_TOPIC)

MISSING_QUERY = declare(
    "run-missing-query",
    _TOPIC,
    "A system ranks nothing for a query. The query scores 0 and stays in the mean, as under `trec_eval -c`.",
    "warning",
)


def missing_queries(missing: list[str], total: int, place: Location) -> Iterator[Problem]:
    if missing:
        names = some_of([quoted(query) for query in missing])
        message = f"nothing is ranked for {counted(len(missing), 'query')} of {total:,}, scored as 0: {names}"
        yield Problem(
            message, place, "rank every query; --per-query marks each one that is missing", count=len(missing)
        )


def _pair(row: RunRow) -> str:
    return f"{quoted(row.document_id)} for query {quoted(row.query_id)}"


@run_rules("run-nan-score", waivable=False)
def run_nan_score(run: UserRun) -> Iterator[Problem]:
    """A score is NaN, which has no place in an order. The row is left out."""
    faults = [(row, _pair(row)) for row in run.rows if math.isnan(row.score)]
    yield from collapse(faults, "a NaN score", len(run.rows), "write a number; half precision often causes NaN")


@run_rules("run-repeated-id", waivable=False)
def run_repeated_id(run: UserRun) -> Iterator[Problem]:
    """A run ranks a document twice for one query, which trec_eval refuses. It counts once, at its highest score."""
    first: dict[tuple[str, str], RunRow] = {}
    faults = [
        (row, f"{_pair(row)} of {place_of(earlier, row)} again")
        for row in run.rows
        if (earlier := first.setdefault((run.query(row.query_id), run.document(row.document_id)), row)) is not row
    ]
    yield from collapse(faults, "a document ranked twice", len(run.rows), "keep one row for each query and document")


@run_rules("run-unknown-id", waivable=False)
def run_unknown_id(run: UserRun) -> Iterator[Problem]:
    """A run names a document that the corpus lacks, so it was made on other data or its ids were changed. The document
    keeps its rank, and is no positive. An unknown query is left out, and is only a warning unless all are unknown."""
    data, total = run.data, len(run.rows)
    remedy = "make the run from this task's tables, and keep ids as text: `007` is not `7`"
    own = [row for row in run.rows if run.query(row.query_id) in data.queries]
    faults = [(row, quoted(row.document_id)) for row in own if run.document(row.document_id) not in data.corpus]
    yield from collapse(faults, f"a document id that {data.name_of('corpus')} lacks", total, remedy)
    faults = [(row, quoted(row.query_id)) for row in run.rows if run.query(row.query_id) not in data.queries]
    subject = f"a query id that {data.name_of('queries')} lacks"
    yield from collapse(faults, subject, total, remedy, severity="warning" if own else "error")


@run_rules("run-tied-scores", "warning", waivable=False)
def run_tied_scores(run: UserRun) -> Iterator[Problem]:
    """A positive and another document have one score, at a rank where their order changes a figure. Ties follow
    trec_eval: scores are compared in single precision, and the greater id comes first. Other tools differ."""
    decided = [
        query for query, groups in run.tie_groups.items() if ties_decide(groups, run.data.positives.get(query, ()))
    ]
    if decided:
        names = some_of([quoted(query) for query in decided])
        message = f"tied scores decide the figures of {counted(len(decided), 'query')}, by falling document id: {names}"
        remedy = "to keep an order of your own, write scores that differ within their first 7 digits"
        yield Problem(message, Location(run.file), remedy, count=len(decided))


@run_rules("run-had-safeguard", "warning", waivable=False)
def run_had_safeguard(run: UserRun) -> Iterator[Problem]:
    """The run's tag says that `evaluate --safeguard` made it. No reference score counts the safeguard id."""
    from nanospec.tables.reader import read_records

    if run.file.suffix == ".run" and any(
        SAFEGUARD_TAG in str(record) for _, record in islice(read_records(run.file), 1)
    ):
        message = "this reranker was offered the safeguard id, which no reference has"
        yield Problem(message, Location(run.file, 1), "to compare like with like, evaluate without --safeguard")
