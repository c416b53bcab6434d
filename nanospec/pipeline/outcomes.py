"""Sums up, for a record, what a profile's lists do on each query, and how profiles fare against each other."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable
from itertools import combinations

import numpy as np

from nanospec.core.errors import UnavailableError
from nanospec.pipeline.loaded_task import LoadedTask
from nanospec.pipeline.open_orders import span_of
from nanospec.scoring.metrics import Lists, cut_at
from nanospec.scoring.statistics import Ratios, holm, intervals, paired_p_values
from nanospec.spec.figures import RECALL_CUTOFF, TOP_CUTOFF
from nanospec.spec.lock import Lock, Matchup, Outcomes
from nanospec.spec.tasks import Task

_SEED = 0
_DECIMALS = 6


def by_query(loaded: LoadedTask, name: str, lists: Lists) -> Outcomes:
    positives, scored = loaded.data.positives, loaded.measure(name, lists).scored
    top = cut_at(lists, min(loaded.task.subsets[name].depth, RECALL_CUTOFF))
    ranks = {
        query: next((rank for rank, each in enumerate(top.get(query, ()), 1) if each in positives[query]), 0)
        for query in sorted(positives)
    }
    scores = [scored.per_query[query]["ndcg@10"] for query in ranks]
    return Outcomes(
        ranks=" ".join(map(str, ranks.values())),
        ndcg=" ".join(f"{score:.{_DECIMALS}f}".rstrip("0").rstrip(".") for score in scores),
        misses={
            query: next(iter(top.get(query, ())), None) for query, rank in ranks.items() if not 0 < rank <= TOP_CUTOFF
        },
    )


def with_what_a_rerun_shows(outcomes: Outcomes, loaded: LoadedTask, name: str) -> Outcomes:
    ranking, subset = loaded.ranking(name), loaded.task.subsets[name]
    shown: dict[str, object] = {}
    if ranking.ties:
        least, greatest = (round(end, _DECIMALS) for end in span_of(loaded, name, ranking)["ndcg@10"])
        shown |= {"tie_range": [least, greatest]} if least < greatest else {}
    with contextlib.suppress(UnavailableError):
        if counts := loaded.runner.cut_off(subset):
            shown |= {"cut_off": counts[0], "max_tokens": counts[1]}
    return outcomes.model_copy(update=shown)


def with_statistics(task: Task) -> Lock:
    """The task's lock with each record's interval, and with its tests against the others of the same tables.

    Holm's correction covers all pairs. The task's id seeds the bootstrap.
    """
    lock, records = task.lock, task.lock.records
    measured = {name: record.outcomes for name, record in records.items() if record.outcomes}
    gaps = {
        (one, other): [own - rival for own, rival in zip(measured[one].scores, measured[other].scores, strict=False)]
        for one, other in combinations(sorted(measured), 2)
        if records[one].rebuilt == records[other].rebuilt
    }
    against: dict[str, dict[str, Matchup]] = {name: {} for name in measured}
    for ((one, other), own), p in zip(gaps.items(), _p_values(gaps.values()), strict=True):
        wins, ties, losses = sum(gap > 0 for gap in own), own.count(0), sum(gap < 0 for gap in own)
        against[one][other] = Matchup(wins=wins, ties=ties, losses=losses, p=round(p, _DECIMALS))
        against[other][one] = against[one][other].but(wins=losses, losses=wins)
    for name, each in measured.items():
        outcomes = each.but(interval=_interval(task, each), against=against[name])
        lock = lock.with_subset(name, record=records[name].but(outcomes=outcomes))
    return lock.but(task=task.id)


def _interval(task: Task, outcomes: Outcomes) -> list[float] | None:
    """One that differs only by the rounding of the queries' scores stays."""
    (interval,) = intervals([_means(task.id, outcomes.scores)], [1], _SEED)
    if interval and outcomes.interval and np.allclose(interval, outcomes.interval, rtol=0, atol=2 * 10**-_DECIMALS):
        return outcomes.interval
    return [round(end, _DECIMALS) for end in interval] if interval else None


def _p_values(gaps: Iterable[list[float]]) -> list[float]:
    return holm([paired_p_values([_means("", each)], [1], _SEED)[0] for each in gaps])


def _means(task: str, values: list[float]) -> Ratios:
    return Ratios(task, np.array([values], dtype=float), np.ones((1, len(values))))
