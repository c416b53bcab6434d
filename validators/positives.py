"""Checks that a task's counts, positives per query and lengths agree with each other. No data is needed."""

from __future__ import annotations

from collections.abc import Iterator
from decimal import Decimal
from itertools import combinations

from nanospec.core.wording import command_line
from nanospec.spec.figures import MEAN_DECIMALS, fits, margin_of, shown_like
from nanospec.spec.models import PositivesPerQuery
from nanospec.spec.tasks import Task
from nanospec.validators.registry import Problem, task_rules

_SPREAD = "positives_per_query"
_UNDECLARED = PositivesPerQuery.model_construct()


def spread_of(task: Task) -> PositivesPerQuery:
    return task.spec.positives_per_query or _UNDECLARED


def _whole_or_half(median: Decimal) -> float | None:
    nearest = round(float(median) * 2) / 2
    return nearest if fits(median, nearest, MEAN_DECIMALS) else None


@task_rules("impossible-counts")
def impossible_counts(task: Task) -> Iterator[Problem]:
    """A task must have a query and a document, and every query must have a positive. So with Q queries, N documents and
    P positive qrels, Q ≤ P ≤ judgments ≤ Q·N."""
    counts = task.spec.counts
    queries, positives, pairs = counts.queries, counts.positive_qrels, counts.queries * counts.documents
    if not pairs:
        key = "documents" if queries else "queries"
        remedy = f"run `{command_line('sync', task.document.path)}` to measure the counts"
        yield Problem(f"0 {key} are declared", task.document.locate("counts", key), remedy)
    elif not queries <= positives <= pairs:
        message = f"{positives} positive qrels are impossible with {queries} queries and {counts.documents} documents"
        remedy = f"each query has a positive, so from {queries} to {pairs} fit"
        yield Problem(message, task.document.locate("counts", "positive_qrels"), remedy)
    elif counts.judgments is not None and not positives <= counts.judgments <= pairs:
        message = f"{counts.judgments} judgments conflict with {positives} positive qrels among {pairs} pairs"
        yield Problem(message, task.document.locate("counts", "judgments"), f"from {positives} to {pairs} fit")


@task_rules("positives-mean")
def positives_mean(task: Task) -> Iterator[Problem]:
    """The mean number of positives per query must be the positive qrels divided by the queries."""
    mean, queries, positives = spread_of(task).mean, task.spec.counts.queries, task.spec.counts.positive_qrels
    if mean is None or not queries or fits(mean, positives / queries, MEAN_DECIMALS):
        return
    shown = shown_like(mean, positives / queries, MEAN_DECIMALS)
    remedy = f"a mean of {shown} fits the counts"
    if fits(mean, round(mean * queries) / queries, MEAN_DECIMALS):
        remedy += f"; {round(mean * queries)} positive qrels fit the mean"
    message = f"the mean is declared {mean:f}, but {positives} positive qrels ÷ {queries} queries is {shown}"
    yield Problem(message, task.document.locate(_SPREAD, "mean"), remedy)


@task_rules("positives-order")
def positives_order(task: Task) -> Iterator[Problem]:
    """For positives per query, 1 ≤ min ≤ median ≤ max ≤ documents. The median is whole, or a half when the number of
    queries is even."""
    spread, counts = spread_of(task), task.spec.counts
    chain = {"one": 1, "min": spread.min, "median": spread.median, "max": spread.max, "documents": counts.documents}
    declared = [(name, value) for name, value in chain.items() if value is not None]
    for (low_name, low), (high_name, high) in combinations(declared, 2):
        if low <= high:
            continue
        slack = margin_of(spread.median, MEAN_DECIMALS) if spread.median and "median" in (low_name, high_name) else 0
        if float(low) > float(high) + slack and (low_name, high_name) != ("one", "documents"):
            if low_name == "one":
                key, message = high_name, f"{high_name} is {high}, but every query has at least 1 positive"
            else:
                key, message = low_name, f"{low_name} is {low}, which is above {high_name}, {high}"
            yield Problem(message, task.document.locate(_SPREAD, key), "1 ≤ min ≤ median ≤ max ≤ documents must hold")
            return
    if spread.median is not None:
        median = _whole_or_half(spread.median)
        if median is None or (median % 1 and counts.queries % 2):
            message = f"no {counts.queries} whole numbers have the median {spread.median:f}"
            yield Problem(message, task.document.locate(_SPREAD, "median"), f"{round(spread.median)} fits")


@task_rules("positives-range")
def positives_range(task: Task) -> Iterator[Problem]:
    """The number of positive qrels must fit the minimum and the maximum per query. With Q queries and P positive qrels,
    min·(Q−1) + max ≤ P ≤ max·(Q−1) + min."""
    spread, queries, positives = spread_of(task), task.spec.counts.queries, task.spec.counts.positive_qrels
    if not queries or (spread.min is None and spread.max is None):
        return
    fewest_low, fewest_high = (1, spread.max or 0) if spread.min is None else (spread.min, spread.min)
    most_low, most_high = (fewest_low, task.spec.counts.documents) if spread.max is None else (spread.max, spread.max)
    low, high = fewest_low * (queries - 1) + most_low, most_high * (queries - 1) + fewest_high
    if fewest_low <= most_low and not low <= positives <= high:
        bounds = " and ".join(f"{key} {value}" for key in ("min", "max") if (value := getattr(spread, key)) is not None)
        message = f"{queries} queries with {bounds} positives cannot hold {positives} positive qrels"
        remedy = f"from {low} to {high} positive qrels fit" if low <= high else "a single query has min = max"
        yield Problem(message, task.document.locate("counts", "positive_qrels"), remedy)


@task_rules("multi-positive-queries")
def multi_positive_queries(task: Task) -> Iterator[Problem]:
    """The number of queries with more than one positive must fit the other counts. With M such queries, Q queries and P
    positive qrels: M = 0 exactly when max = 1; M = Q exactly when min ≥ 2; the median is 1 exactly when 2M < Q; and for
    M > 0, Q − M + max(2, min)·(M−1) + max ≤ P ≤ Q − M + max·M."""
    multi = spread_of(task).multi_positive_queries
    if multi is not None and (conflict := _multi_conflict(task, multi)):
        figure, remedy = conflict
        message = f"{multi} multi-positive queries conflict with {figure}"
        yield Problem(message, task.document.locate(_SPREAD, "multi_positive_queries"), remedy)


def _multi_conflict(task: Task, multi: int) -> tuple[str, str] | None:
    spread, queries, positives = spread_of(task), task.spec.counts.queries, task.spec.counts.positive_qrels
    if multi > queries:
        return f"{queries} queries", f"at most {queries} fit"
    if spread.max is not None and (multi == 0) != (spread.max == 1):
        return f"max {spread.max}", "there are 0 exactly when max is 1"
    if spread.min is not None and (multi == queries) != (spread.min >= 2):
        return f"min {spread.min}", f"there are {queries} exactly when min is 2 or more"
    if spread.median is not None and (2 * multi < queries) != fits(spread.median, 1, MEAN_DECIMALS):
        return f"the median {spread.median:f}", f"the median is 1 exactly when there are at most {(queries - 1) // 2}"
    fewest = max(2, spread.min or 0)
    low = queries - multi + (fewest * (multi - 1) + (spread.max or fewest) if multi else 0)
    high = queries - multi + (spread.max or task.spec.counts.documents) * multi
    if not low <= positives <= high:
        return f"{positives} positive qrels", f"with that many, from {low} to {high} positive qrels fit"
    return None


@task_rules("impossible-lengths")
def impossible_lengths(task: Task) -> Iterator[Problem]:
    """The median and the mean length lie between the shortest and the longest."""
    for side, lengths in task.spec.length_spread or ():
        if lengths is None:
            continue
        middle = {"median": lengths.median, "mean": getattr(task.spec.mean_chars, side, None), "max": lengths.max}
        for name, length in middle.items():
            if length is not None and not (lengths.min or 0) <= length <= (
                length if lengths.max is None else lengths.max
            ):
                message = f"the {name} {side} length, {length}, does not lie between the shortest and the longest"
                yield Problem(message, task.document.locate("length_spread", side, "min"), task.mismatch_help)
                break
