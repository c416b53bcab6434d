"""Compares a lock's record with a fresh run, within a range or tolerance where processors may differ."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from statistics import fmean

from nanospec.core.findings import Finding
from nanospec.pipeline.loaded_task import LoadedTask
from nanospec.pipeline.locking import Difference, stale_value
from nanospec.pipeline.open_orders import lists_elsewhere, open_sources
from nanospec.pipeline.outcomes import by_query, of_qrels, with_statistics
from nanospec.scoring.comparison import Span, outside, range_of
from nanospec.scoring.metrics import Lists
from nanospec.spec.digests import recipes_behind, varies_with_machine
from nanospec.spec.figures import RECALL_CUTOFF, SCORE_DECIMALS, TOP_CUTOFF, margin_of
from nanospec.spec.lock import HeldCheck, Outcomes, Record
from nanospec.spec.recipes import DenseRecipe
from nanospec.spec.tasks import Task
from nanospec.validators.rankings import WIDE_RANGE

# Each query's nDCG@10 is kept with six decimals.
_ROUNDING = 2e-6
# Which of a dense model's scores count as nearly equal varies too. Cards pass over a range of ties this narrow.
_NEAR_TIES = 0.005
_BY_QUERY = "ranks", "ndcg", "misses"


def statistics_findings(task: Task) -> Iterator[Finding]:
    """Checks a lock's intervals and paired tests. They follow from the recorded queries, so no data is needed."""
    derived = with_statistics(task).records
    for name, record in task.lock.records.items():
        for key in ("interval", "against") if record.outcomes else ():
            values = getattr(record.outcomes, key), getattr(derived[name].outcomes, key)
            if values[0] != values[1]:
                yield stale_value(task, ("subsets", name, "record", "outcomes", key), *values)


def record_findings(loaded: LoadedTask, name: str, locked: Record, fresh: Record) -> Iterator[Finding]:
    for keys, *values in record_differences(loaded, name, locked, fresh):
        yield stale_value(loaded.task, ("subsets", name, "record", *keys), *values)


def record_differences(loaded: LoadedTask, name: str, locked: Record, fresh: Record) -> Iterator[Difference]:
    """How a record differs from this run, for the checks that ran. The others are reported as not run."""
    elsewhere, both = _OtherMachines(loaded, name), [check for check in locked.checks if check in fresh.checks]
    for check in both:
        held, now = locked.checks[check], fresh.checks[check]
        if held.basis and held != now and not elsewhere.allows_check(check, held, now):
            yield ("checks", check), held.model_dump(exclude_defaults=True), now.model_dump(exclude_defaults=True)
    if "rerun" in both and locked.wide_range != fresh.wide_range and not elsewhere.allows_wide_range(locked):
        yield ("wide_range",), locked.wide_range, fresh.wide_range
    for key, value in of_qrels(loaded.data).items() if locked.outcomes else ():
        if getattr(locked.outcomes, key) not in (None, value):
            yield ("outcomes", key), getattr(locked.outcomes, key), value
    if not (locked.outcomes and fresh.outcomes):
        return
    wrong, mine = [], fresh.outcomes
    if "rescore" in both:
        wrong = [key for key in _BY_QUERY if getattr(locked.outcomes, key) != getattr(mine, key)]
    elif "rerun" in both and "rescore" not in locked.checks:
        mine = mine.but(**by_query(loaded, name, loaded.ranking(name).lists).model_dump(include={*_BY_QUERY}))
        wrong = [key for key in _BY_QUERY if getattr(locked.outcomes, key) != getattr(mine, key)]
        wrong = [] if wrong and elsewhere.allows_queries(locked.outcomes, locked.checks["rerun"]) else wrong
    if "rerun" in both:
        wrong += [key for key in ("cut_off", "max_tokens") if getattr(locked.outcomes, key) != getattr(mine, key)]
        wrong += [] if elsewhere.allows_tie_range(locked.outcomes, mine) else ["tie_range"]
    yield from ((("outcomes", key), getattr(locked.outcomes, key), getattr(mine, key)) for key in wrong)


class _OtherMachines:
    """What a rerun of one subset could have given on another machine."""

    def __init__(self, loaded: LoadedTask, name: str) -> None:
        self.loaded, self.name, task = loaded, name, loaded.task
        self.declared, self.tolerance = task.scores(name), float(task.tolerance(name) or 0)
        self.varies = varies_with_machine(task, name) or self.tolerance > 0
        self.is_dense = any(isinstance(recipe, DenseRecipe) for recipe in recipes_behind(task, name).values())
        # Two runs that each lie within the tolerance may lie twice as far apart.
        self.slack = 2 * self.tolerance + _NEAR_TIES * self.is_dense + _ROUNDING

    @cached_property
    def possible(self) -> list[Lists]:
        """Empty for a hybrid that the open ties of its sources move by an unknown amount."""
        if open_sources(self.loaded, self.name):
            return []
        return lists_elsewhere(self.loaded, self.name) or [self.loaded.ranking(self.name).lists]

    def allows_check(self, check: str, held: HeldCheck, now: HeldCheck) -> bool:
        if not (self.varies if check == "rerun" else check == "pyserini" and self.tolerance):
            return False
        if held.basis == "exact":
            return held == HeldCheck(basis="exact") and (now.basis != "tolerance" or self.tolerance > 0)
        if (
            held.measured.keys() != self.declared.keys()
            or not self.declared.keys() <= (held.range or self.declared).keys()
        ):
            return False
        measured = {key: [value, value] for key, value in held.measured.items()}
        allowed = self.tolerance if held.basis == "tolerance" else None
        is_sound = held.tolerance == allowed and (allowed or held.range) and _holds(measured, held.range or measured, 0)
        if not is_sound or outside(self.declared, _widened(held.range or measured, allowed or 0)):
            return False
        if check != "rerun" or not self.possible:
            return True
        span = range_of([self.loaded.measure(self.name, lists) for lists in self.possible])
        own = {key: span[key] for key in held.range}
        return _holds(held.range or measured, span, self.slack) and _holds(own, held.range, self.slack)

    def allows_wide_range(self, locked: Record) -> bool:
        """Only a rerun that needed its range is marked for a wide one, and which machines need it varies."""
        least, greatest = locked.checks["rerun"].range.get("ndcg@10", (0, 0))
        is_unknown = not (locked.checks["rerun"].basis or locked.wide_range)
        return is_unknown or (self.varies and locked.wide_range == (greatest - least > WIDE_RANGE))

    def allows_tie_range(self, locked: Outcomes, mine: Outcomes) -> bool:
        if not (self.is_dense or self.tolerance):
            return locked.tie_range == mine.tie_range
        ends = [each.tie_range or [fmean(each.scores)] * 2 for each in (locked, mine)]
        return locked.tie_range == mine.tie_range or all(
            abs(one - other) <= self.slack for one, other in zip(*ends, strict=True)
        )

    def allows_queries(self, locked: Outcomes, held: HeldCheck) -> bool:
        if not (self.varies and self._are_consistent(locked, held)):
            return False
        runs = [by_query(self.loaded, self.name, lists) for lists in self.possible]
        beyond = _distances(locked.scores, [run.scores for run in runs])
        if self.tolerance or not runs:
            return fmean(beyond or [0]) <= self.slack
        locked_ranks, *ranks = ([rank or RECALL_CUTOFF + 1 for rank in run.first_ranks] for run in (locked, *runs))
        # Below the top 10, where no figure moves, a dense model's scores lie close enough to swap neighbours.
        return max(beyond) <= _ROUNDING and max(_distances(locked_ranks, ranks)) <= self.is_dense

    def _are_consistent(self, locked: Outcomes, held: HeldCheck) -> bool:
        """Whether the recorded queries fit each other, the data and the figure that they were recorded for."""
        data, declared = self.loaded.data, self.declared.get("ndcg@10")
        if not len(locked.scores) == len(locked.first_ranks) == len(data.positives):
            return False
        found = [0 < rank <= TOP_CUTOFF for rank in locked.first_ranks]
        missed = {query for query, is_found in zip(sorted(data.positives), found, strict=True) if not is_found}
        mean = held.measured.get("ndcg@10", declared)
        margin = _ROUNDING + (margin_of(declared, SCORE_DECIMALS) if declared and not held.measured else 0)
        return (
            found == [score > 0 for score in locked.scores]
            and locked.misses.keys() == missed
            and all(
                first is None or (first in data.corpus and first not in data.positives[query])
                for query, first in locked.misses.items()
            )
            and (mean is None or abs(fmean(locked.scores) - float(mean)) <= margin)
        )


def _widened(span: Span, by: float) -> Span:
    return {key: [least - by, greatest + by] for key, (least, greatest) in span.items()}


def _holds(inner: Span, outer: Span, slack: float) -> bool:
    """Whether each range of `inner` lies within that of `outer`."""
    wide = _widened(outer, slack)
    return all(key in wide and wide[key][0] <= ends[0] <= ends[1] <= wide[key][1] for key, ends in inner.items())


def _distances(values: list[float] | list[int], runs: list[list[float]] | list[list[int]]) -> list[float]:
    """How far each query's value lies outside what the runs give it."""
    return [
        max(min(own) - value, value - max(own), 0) for value, own in zip(values, zip(*runs, strict=True), strict=False)
    ]
