"""Describes how good a benchmark a task is, without reading its texts. Cards and `assess` share these sentences."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from nanospec.core.wording import counted, listed
from nanospec.generator.labels import label_of
from nanospec.generator.measurements import Measurements
from nanospec.generator.scoreboard import NEAR_CEILING, NEAR_FLOOR, nearness
from nanospec.prose import printing
from nanospec.scoring.power import LEAST_UNITS, POWER, Power, power_of
from nanospec.spec.figures import RECALL_CUTOFF
from nanospec.spec.lock import Cut
from nanospec.spec.tasks import Task

_LARGE_SHARE = 0.1
_ROUND_GAPS = 0.2, 0.1, 0.05, 0.02, 0.01, 0.005, 0.002, 0.001


@dataclass(frozen=True)
class Fitness:
    """`ndcg` has each profile's mean score, and `by_query` has its score on each query.

    `units` has a number for each query, in the same order. Queries with the same positives share a number.
    """

    task: Task
    queries: int
    documents: int
    ndcg: Mapping[str, float]
    cut: Cut | None = None
    distinct_positives: int | None = None
    units: Sequence[int] = ()
    by_query: Mapping[str, Sequence[float]] = field(default_factory=dict)

    @classmethod
    def recorded(cls, task: Task, measurements: Measurements, cut: Cut | None) -> Fitness:
        """Takes the figures from the spec and the lock, so that no data is needed."""
        counts, scores = task.spec.counts, {name: task.scores(name).get("ndcg@10") for name in task.subsets}
        ndcg = {name: float(score) for name, score in scores.items() if score is not None}
        cut = None if task.source_has_changed or task.edited_after_cut else cut
        outcomes = {name: each.outcomes for name, each in measurements.profiles.items() if each.outcomes.units}
        if not (first := next(iter(outcomes.values()), None)):
            return cls(task, counts.queries, counts.documents, ndcg, cut)
        units = first.query_units
        by_query = {name: each.scores for name, each in outcomes.items() if len(each.scores) == len(units)}
        return cls(task, counts.queries, counts.documents, ndcg, cut, first.distinct_positives, units, by_query)

    @property
    def source_queries(self) -> int | None:
        return self.cut.source_queries(self.queries) if self.cut else None

    @property
    def near(self) -> Literal["ceiling", "floor", "neither"] | None:
        return nearness(max(self.ndcg.values())) if self.ndcg else None

    @property
    def top_100_share(self) -> float:
        return RECALL_CUTOFF / max(self.documents, RECALL_CUTOFF)

    @cached_property
    def power(self) -> Power | None:
        return power_of(self.by_query.values(), self.units)

    @property
    def queries_needed(self) -> dict[float, int]:
        """The queries needed to detect each of the next two round differences below the detectable gap."""
        if not self.power:
            return {}
        smaller = [gap for gap in _ROUND_GAPS if gap < 0.9 * self.power.detectable_gap]
        return {gap: self.power.queries_for(gap) for gap in smaller[:2]}

    def answers(self) -> list[str]:
        """The sentences that describe the task. One is left out if its figures are not known."""
        return [*filter(None, (self._positives(), self._room(), self._depth(), self._gap()))]

    def coverage(self) -> str:
        """How many of its source's queries the task has. Only `assess` uses it, since a card describes the cut."""
        if not (whole := self.source_queries):
            return ""
        if whole == self.queries:
            return "The task has all of its source's usable queries."
        share = printing.share(printing.ratio(self.queries, whole))
        words = f"The task has {self.queries:,} of its source's {whole:,} usable queries ({share})"
        limits = self.task.spec.source and self.task.spec.source.limits
        if limits and limits.select == "first":
            return f"{words}. They are the first ones, so they may cover only some of its topics."
        return f"{words}."

    def _positives(self) -> str:
        if self.distinct_positives is None:
            return ""
        share = printing.share(printing.ratio(self.distinct_positives, self.documents))
        return f"The queries have {counted(self.distinct_positives, 'distinct positive')}, {share} of the corpus."

    def _room(self) -> str:
        if not self.near:
            return ""
        name = max(self.ndcg, key=self.ndcg.__getitem__)
        best = f"its {'best' if len(self.ndcg) > 1 else 'one'} profile, {label_of(self.task.subsets[name])},"
        return {
            "ceiling": f"The task is near its ceiling: {best} has an nDCG@10 of at least {NEAR_CEILING:.2f}, "
            "which leaves a better system little to gain.",
            "floor": f"The task is near its floor: {best} has an nDCG@10 of at most {NEAR_FLOOR:.2f}, so systems may "
            "differ by little more than chance.",
            "neither": f"The task is near neither its ceiling nor its floor: {best} has an nDCG@10 between "
            f"{NEAR_FLOOR:.2f} and {NEAR_CEILING:.2f}.",
        }[self.near]

    def _depth(self) -> str:
        if self.documents <= RECALL_CUTOFF:
            return "The whole corpus fits in a top 100, so recall@100 says little about ranking."
        words = f"A top 100 holds {printing.share(printing.ratio(RECALL_CUTOFF, self.documents))} of the corpus"
        if self.top_100_share < _LARGE_SHARE:
            return f"{words}."
        return f"{words}, so recall@100 says little: a random order would score about {self.top_100_share:.2f}."

    def _gap(self) -> str:
        if 0 < (units := len(set(self.units))) < LEAST_UNITS:
            sets = counted(units, "distinct set")
            return f"With only {sets} of positives, no difference can be significant. That takes {LEAST_UNITS}."
        if not self.power:
            return ""
        labels = listed(label_of(self.task.subsets[name]) for name in self.by_query)
        words = (
            f"A paired test detects an nDCG@10 difference of {self.power.detectable_gap:.3f} with {POWER:.0%} power, "
            f"going by how {labels} differ."
        )
        # Two significant digits.
        about = {gap: int(float(f"{count:.2g}")) for gap, count in self.queries_needed.items()}
        needs = [f"{gap:g} would need about {count:,} queries" for gap, count in about.items()]
        return f"{words} A difference of {', and one of '.join(needs)}." if needs else words
