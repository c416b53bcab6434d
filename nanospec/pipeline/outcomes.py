"""Sums up, for a record, what a profile's lists do on each query, and how profiles fare against each other."""

from __future__ import annotations

import contextlib
from itertools import combinations

import numpy as np

from nanospec.core.errors import UnavailableError
from nanospec.pipeline.loaded_task import LoadedTask
from nanospec.pipeline.open_orders import span_of
from nanospec.scoring.metrics import Lists, cut_at
from nanospec.scoring.statistics import Ratios, holm, intervals, paired_p_values, units_of
from nanospec.spec.figures import RECALL_CUTOFF, TOP_CUTOFF
from nanospec.spec.lock import Lock, Matchup, Outcomes
from nanospec.spec.tasks import Task
from nanospec.tables.dataset import TaskData
from nanospec.tables.roots import is_rebuilt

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


def of_qrels(data: TaskData) -> dict[str, object]:
    """The outcomes' values that follow from the qrels alone."""
    units = units_of(data.positives[query] for query in sorted(data.positives))
    return {"units": " ".join(map(str, units)), "distinct_positives": len(set().union(*data.positives.values()))}


def with_units(lock: Lock, loaded: LoadedTask) -> Lock:
    """Gives each record of the tables at hand its queries' units. An older record needs no rerun for that."""
    with contextlib.suppress(UnavailableError):
        rebuilt = is_rebuilt(loaded.task, loaded.data)
        if (tables := lock.tables_of(rebuilt=rebuilt)) and tables.hashes == loaded.data.hashes:
            for name, record in lock.records.items():
                if record.outcomes and record.rebuilt == rebuilt:
                    outcomes = record.outcomes.but(**of_qrels(loaded.data))
                    lock = lock.with_subset(name, record=record.but(outcomes=outcomes))
    return lock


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
        (one, other): [own - rival for own, rival in zip(measured[one].scores, measured[other].scores, strict=True)]
        for one, other in combinations(sorted(measured), 2)
        if records[one].rebuilt == records[other].rebuilt and measured[one].query_units == measured[other].query_units
    }
    tests = (Ratios.of("", own, measured[one].query_units) for (one, _), own in gaps.items())
    p_values = holm([paired_p_values([test], [1], _SEED)[0] for test in tests])
    against: dict[str, dict[str, Matchup]] = {name: {} for name in measured}
    for ((one, other), own), p in zip(gaps.items(), p_values, strict=True):
        wins, ties, losses = sum(gap > 0 for gap in own), own.count(0), sum(gap < 0 for gap in own)
        against[one][other] = Matchup(wins=wins, ties=ties, losses=losses, p=round(p, _DECIMALS))
        against[other][one] = against[one][other].but(wins=losses, losses=wins)
    for name, each in measured.items():
        outcomes = each.but(interval=_interval(task, each), against=against[name])
        lock = lock.with_subset(name, record=records[name].but(outcomes=outcomes))
    return lock.but(task=task.id)


def _interval(task: Task, outcomes: Outcomes) -> list[float] | None:
    """One that differs only by the rounding of the queries' scores stays."""
    (interval,) = intervals([Ratios.of(task.id, outcomes.scores, outcomes.query_units)], [1], _SEED)
    if interval and outcomes.interval and np.allclose(interval, outcomes.interval, rtol=0, atol=2 * 10**-_DECIMALS):
        return outcomes.interval
    return [round(end, _DECIMALS) for end in interval] if interval else None
