"""Checks a user's run against the task that it is scored on."""

from __future__ import annotations

import math
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice, pairwise
from pathlib import Path
from typing import Literal

from nanospec.core.findings import Finding, Location
from nanospec.core.wording import counted, listed, quoted, some_of
from nanospec.scoring.measures import MetricValues, Run, Scorer, depth_needed, label_of
from nanospec.scoring.metrics import Lists
from nanospec.scoring.ordering import trec_order
from nanospec.tables.dataset import TaskData
from nanospec.tables.rows import RunRow
from nanospec.tables.trec_ids import unescape_id
from nanospec.validators.registry import Problem, RuleSet
from nanospec.validators.repeats import collapse, place_of

SAFEGUARD_TAG = "+safeguard"

_TOPIC = "Runs"
_FEWEST_RISES = 20  # fewer may be chance
_HOLD_ANY_ID = {".csv", ".json", ".jsonl", ".ndjson", ".parquet", ".pq", ".tab", ".tsv"}


@dataclass(eq=False)
class UserRun:
    """A run to score. `rows` keep their ids as written, because trec_eval orders ties by id.

    For a run that is `in_memory`, `file` is only a name, and `had_safeguard` replaces the tag that a file has.
    """

    file: Path
    rows: list[RunRow]
    data: TaskData
    ranks: Mapping[RunRow, float] = field(default_factory=dict)
    in_memory: bool = False
    had_safeguard: bool = False

    def query(self, written: str) -> str:
        return self._task_id(written, self.data.queries)

    def document(self, written: str) -> str:
        return self._task_id(written, self.data.corpus)

    def _task_id(self, written: str, known: Container[str]) -> str:
        """`a%20b` may stand for `a b` or for itself. Where the task has both, the file's format decides."""
        if "%" not in written or (plain := unescape_id(written)) not in known:
            return written
        holds_any_id = self.in_memory or _HOLD_ANY_ID.intersection(self.file.suffixes)
        return written if written in known and holds_any_id else plain

    @cached_property
    def _best_rows(self) -> dict[str, dict[str, RunRow]]:
        """Each document's row with the highest score, by query. Rows whose score is NaN are left out."""
        best: dict[str, dict[str, RunRow]] = {}
        for row in self.rows:
            if not math.isnan(row.score):
                own = best.setdefault(self.query(row.query_id), {})
                if row.score > own.setdefault(row.document_id, row).score:
                    own[row.document_id] = row
        return best

    @cached_property
    def _tied_rows(self) -> dict[str, list[list[RunRow]]]:
        return {
            query: [
                [own[written] for written in tied]
                for tied in trec_order({written: row.score for written, row in own.items()})
            ]
            for query, own in self._best_rows.items()
        }

    @cached_property
    def lists(self) -> dict[str, list[str]]:
        return {
            query: [self.document(row.document_id) for tied in groups for row in tied]
            for query, groups in self._tied_rows.items()
        }

    @cached_property
    def ties(self) -> dict[str, list[list[str]]]:
        """The groups of equal scores, for each query that has a tie."""
        return {
            query: [[self.document(row.document_id) for row in tied] for tied in groups]
            for query, groups in self._tied_rows.items()
            if len(groups) < len(self._best_rows[query])
        }

    @property
    def tied_scores(self) -> Run:
        rows = self._best_rows
        return {query: {self.document(key): row.score for key, row in rows[query].items()} for query in self.ties}

    @property
    def by_rank(self) -> dict[str, list[str]]:
        """The lists in the order of the rank column, for each query whose ranks contradict its scores."""
        lists = {}
        for query, groups in self._tied_rows.items():
            known = ([row for row in tied if self.document(row.document_id) in self.data.corpus] for tied in groups)
            ranks = filter(None, ([self.ranks[row] for row in tied if row in self.ranks] for tied in known))
            if query in self.data.queries and any(max(above) > min(below) for above, below in pairwise(ranks)):
                rows = sorted((row for tied in groups for row in tied), key=lambda row: self.ranks.get(row, math.inf))
                lists[query] = [self.document(row.document_id) for row in rows]
        return lists

    @cached_property
    def reversed_queries(self) -> list[str]:
        """The queries whose scores rise as their ranks get worse, provided that most queries are like that."""
        ordered = {}
        for query, groups in self._tied_rows.items():
            ranks = [own for tied in groups if (own := [self.ranks[row] for row in tied if row in self.ranks])]
            if len(ranks) > 1:
                ordered[query] = all(min(above) > max(below) for above, below in pairwise(ranks))
        return [query for query in ordered if ordered[query]] if 2 * sum(ordered.values()) > len(ordered) else []

    @property
    def by_rising_rows(self) -> dict[str, list[str]]:
        """The lists in the rows' order, if no ranks tell documents apart and no score falls from a row to the next."""
        rows = self._best_rows
        steps = (pair for own in rows.values() for pair in pairwise(own.values()))
        if len({*self.ranks.values()}) > 1 or any(above.score > below.score for above, below in steps):
            return {}
        is_telling = sum(len(groups) - 1 for groups in self._tied_rows.values()) >= _FEWEST_RISES
        return {query: list(map(self.document, own)) for query, own in rows.items() if is_telling}


@dataclass(frozen=True)
class Offered:
    """The candidates that a reranker was given.

    `name` says where they came from, for messages. If that is a run, `findings` has its faults.
    """

    name: str
    lists: dict[str, list[str]]
    origin: Literal["stored", "built", "run"]
    findings: Sequence[Finding] = ()


@dataclass(frozen=True)
class Ranked:
    """A system's ranked lists for one task. They come from a `run`, or from a model or function.

    `ties` has the groups of equal scores for each query with a tie, including all of a group that the end of the list
    cuts through. A run that `evaluate` wrote has no ties left, so `had_ties` says whether they decided a figure when it
    was made. `settings` and `notes` describe the system, and `findings` has a run's faults.
    """

    lists: dict[str, list[str]]
    ties: Mapping[str, list[list[str]]] = field(default_factory=dict)
    scores: Run = field(default_factory=dict)
    run: UserRun | None = None
    had_ties: bool = False
    candidates: Offered | None = None
    cached: bool = False
    versions: dict[str, str] = field(default_factory=dict)
    settings: dict[str, object] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    findings: Sequence[Finding] = ()


@dataclass(frozen=True)
class ScoredAnswer:
    ranked: Ranked
    scorer: Scorer
    place: Location

    @cached_property
    def values(self) -> MetricValues:
        return self.scorer.score(self.ranked.lists, self.ranked.run.tied_scores if self.ranked.run else None)

    @cached_property
    def missing(self) -> list[str]:
        own = {query: set(self.ranked.lists.get(query, ())) for query in self.scorer.data.positives}
        return [query for query, ids in own.items() if ids <= ({query} if self.scorer.exclude_self_matches else set())]

    @cached_property
    def shallow(self) -> list[str]:
        return self.scorer.bounded_by_depth(self.ranked.lists, self.values)

    def rescored(self, lists: Lists) -> MetricValues:
        """The scores that result if these lists replace the system's own for the same queries."""
        return self.scorer.score({**self.ranked.lists, **lists})

    def label(self, metric: str) -> str:
        return label_of(metric, self.scorer.metrics)


run_rules: RuleSet[[UserRun]] = RuleSet(_TOPIC)
answer_rules: RuleSet[[ScoredAnswer]] = RuleSet(_TOPIC)


def _names(queries: list[str]) -> str:
    return some_of([quoted(query) for query in queries])


@answer_rules("run-missing-query", "warning", waivable=False)
def run_missing_query(answer: ScoredAnswer) -> Iterator[Problem]:
    """A system ranks nothing for a query, or a reranker is offered nothing for it. The query scores 0 and stays in the
    mean, as under `trec_eval -c`."""

    def problem(queries: list[str], cause: str, remedy: str) -> Problem:
        extent = f"{counted(len(queries), 'query')} of {len(answer.values.per_query):,}"
        return Problem(
            f"{cause} for {extent}, scored as 0: {_names(queries)}", answer.place, remedy, count=len(queries)
        )

    offered = answer.ranked.candidates
    if own := [query for query in answer.missing if not offered or query in offered.lists]:
        yield problem(own, "nothing is ranked", "rank every query; --per-query marks each one that is missing")
    if offered and (bare := [query for query in answer.missing if query not in offered.lists]):
        remedy = "a reranker cannot score these queries; rerank lists that have candidates for every query"
        yield problem(bare, f"{offered.name} has no candidates", remedy)


def _pair(row: RunRow) -> str:
    return f"{quoted(row.document_id)} for query {quoted(row.query_id)}"


@run_rules("run-nan-score", waivable=False)
def run_nan_score(run: UserRun) -> Iterator[Problem]:
    """A score is NaN, so it cannot be ranked. The row is left out."""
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


@answer_rules("run-tied-scores", "warning", waivable=False)
def run_tied_scores(answer: ScoredAnswer) -> Iterator[Problem]:
    """Documents have equal scores, at a rank where their order changes a figure. In a run, ties are ordered as in
    trec_eval: scores are compared in single precision, and the greater id comes first. The ties of a model or a
    function keep the order in which the documents were given to it. Other tools may order ties differently."""
    ranked, judgments = answer.ranked, answer.scorer.data.judgments

    def extreme(query: str, sign: int) -> list[str]:
        grades = judgments[query]
        ordered = (sorted(tied, key=lambda each: sign * grades.get(each, -0.5)) for tied in ranked.ties[query])
        return [document for tied in ordered for document in tied][: len(ranked.lists[query])]

    tied = [query for query in answer.values.per_query if query in ranked.ties]
    worst, best = ({query: extreme(query, sign) for query in tied} for sign in (1, -1))
    if worst == best:
        return
    least, most = answer.rescored(worst), answer.rescored(best)
    if decided := [query for query in tied if least.per_query[query] != most.per_query[query]]:
        metric = max(least.means, key=lambda each: least.means[each] != most.means[each])
        low, high = sorted(each.means[metric] for each in (least, most))
        order = "by falling document id" if ranked.run else "by the order in which the documents were offered"
        message = (
            f"tied scores decide the figures of {counted(len(decided), 'query')}, {order}: {_names(decided)}. "
            f"Other orders put {answer.label(metric)} from {low:.4f} to {high:.4f}"
        )
        remedy = (
            "to keep an order of your own, write scores that differ within their first 7 digits"
            if ranked.run
            else "ties are usual with binary codes; otherwise, check that the system tells documents apart. "
            "A function can return ids, to keep an order of its own"
        )
        yield Problem(message, answer.place, remedy, count=len(decided))


@run_rules("run-scores-reversed", waivable=False)
def run_scores_reversed(run: UserRun) -> Iterator[Problem]:
    """In most queries of a run, the scores give the exact reverse of the ranks. Either the scores are distances, or the
    ranks count from the worst. The run is not scored, since either reading could be the wrong one."""
    if queries := run.reversed_queries:
        message = (
            f"the scores are the exact reverse of the ranks in {counted(len(queries), 'query')}: {_names(queries)}"
        )
        remedy = (
            "if the scores are distances, negate them, so that better documents score higher; else correct the ranks"
        )
        yield Problem(message, Location(run.file), remedy, count=len(queries))


@answer_rules("run-ranks-contradict-scores", "warning", waivable=False)
def run_ranks_contradict_scores(answer: ScoredAnswer) -> Iterator[Problem]:
    """A run gives one document a better rank but a lower score than another. The scores decide, as in trec_eval. This
    often means that a reranked run still has its scores from before the reranking."""
    if by_rank := answer.ranked.run and answer.ranked.run.by_rank:
        own, other = answer.values.means, answer.rescored(by_rank).means
        metric = max(own, key=lambda each: own[each] != other[each])
        message = (
            f"the ranks contradict the scores in {counted(len(by_rank), 'query')}: {_names([*by_rank])}. "
            f"{answer.label(metric)} is {own[metric]:.4f} by the scores, which count, "
            f"and {other[metric]:.4f} by the ranks"
        )
        remedy = "give better documents higher scores; after reranking, write the new scores"
        yield Problem(message, answer.place, remedy, count=len(by_rank))


@answer_rules("run-scores-rise", "warning", waivable=False)
def run_scores_rise(answer: ScoredAnswer) -> Iterator[Problem]:
    """A run has no ranks, each query's scores rise from row to row, and the rows' order would score better. The scores
    are probably distances. They still decide, as in trec_eval."""
    if by_rows := answer.ranked.run and answer.ranked.run.by_rising_rows:
        metric = answer.scorer.metrics[0]
        if (own := answer.values.means[metric]) < (other := answer.rescored(by_rows).means[metric]):
            message = (
                f"each query's scores rise from row to row. {answer.label(metric)} is {own:.4f} by the scores, "
                f"which count, and {other:.4f} by the order of the rows"
            )
            yield Problem(message, answer.place, "if the scores are distances, negate them")


@answer_rules("run-too-shallow", "warning", waivable=False)
def run_too_shallow(answer: ScoredAnswer) -> Iterator[Problem]:
    """A system's lists are shorter than a metric's cutoff and miss some positives, so a deeper run could score higher.
    A metric with no cutoff, such as AP, is taken to need 1,000 documents."""
    if metrics := answer.shallow:
        message = (
            f"the lists end at depth {answer.values.depth:,}, which bounds {listed(map(answer.label, metrics))}; "
            "a deeper system has an advantage there, so nothing is tested on it"
        )
        needed = min(max(map(depth_needed, metrics)), len(answer.scorer.data.corpus))
        deepen = f"{'rerank' if answer.ranked.candidates else 'retrieve'} {needed:,} documents for each query"
        yield Problem(message, answer.place, f"{deepen}, or choose a lower cutoff with --metric")


@run_rules("run-had-safeguard", "warning", waivable=False)
def run_had_safeguard(run: UserRun) -> Iterator[Problem]:
    """The run's tag says that `evaluate --safeguard` made it. The reranker was then given the safeguard id, which the
    baselines' scores do not count, so the comparison is unfair."""
    from nanospec.tables.reader import read_records

    if run.had_safeguard or (
        not run.in_memory
        and run.file.suffix == ".run"
        and any(SAFEGUARD_TAG in str(record) for _, record in islice(read_records(run.file), 1))
    ):
        message = "this reranker was offered the safeguard id, which no reference has"
        place = Location(run.file, None if run.in_memory else 1)
        yield Problem(message, place, "to compare like with like, evaluate without --safeguard")
