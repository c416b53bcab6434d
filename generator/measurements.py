"""Describes the per-query results that a task's lock records, in plain sentences."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, pairwise

from nanospec.core.wording import counted, listed
from nanospec.generator.scoreboard import Scoreboard
from nanospec.generator.subsets import CardSubset
from nanospec.prose import printing
from nanospec.spec.figures import RECALL_CUTOFF, SCORE_DECIMALS, TOP_CUTOFF
from nanospec.spec.lock import Matchup, Outcomes, Record

BANDS = "1", f"2–{TOP_CUTOFF}", f"{TOP_CUTOFF + 1}–{RECALL_CUTOFF}", "beyond"
_SIGNIFICANT = 0.05
# The order of ties is mentioned only if it could change a score's second decimal.
_TIES_MATTER = 0.005
_MOST_NAMED = 3


@dataclass(frozen=True)
class RecordedProfile:
    """A profile whose record in the lock is up to date."""

    profile: CardSubset
    record: Record
    outcomes: Outcomes

    @cached_property
    def mean(self) -> float:
        return math.fsum(self.outcomes.scores) / len(self.outcomes.scores)

    @cached_property
    def bands(self) -> list[int]:
        """How many queries have their first positive in each of `BANDS`."""
        ranks = self.outcomes.first_ranks
        ends = pairwise((0, 1, TOP_CUTOFF, RECALL_CUTOFF))
        within = [sum(low < rank <= high for rank in ranks) for low, high in ends]
        return [*within, len(ranks) - sum(within)]

    def first_positives(self) -> str:
        first, _, *lower = self.bands
        whole, missed = sum(self.bands), sum(lower)
        if first == whole:
            return "It puts a positive first for every query."
        opening = f"It puts a positive first for {format(first, ',') if first else 'none'} of {counted(whole, 'query')}"
        return f"{opening}, " + (f"and leaves {missed:,} without one in its top 10." if missed else "and misses none.")

    def rank_in(self, missed: str) -> str:
        """The rank of a missed query's first positive, in words."""
        beyond = (rank for rank in self.outcomes.first_ranks if not 0 < rank <= TOP_CUTOFF)
        rank = dict(zip(sorted(self.outcomes.misses), beyond, strict=False)).get(missed)
        return f"at rank {rank}" if rank else f"beyond rank {min(self.profile.subset.depth, RECALL_CUTOFF)}"

    def certainty(self) -> list[str]:
        outcomes, declared, notes = self.outcomes, self.profile.profile.ndcg, []
        if (span := outcomes.tie_range) and span[1] - span[0] >= _TIES_MATTER:
            own = f"its {printing.score(declared)}" if declared is not None else "its nDCG@10"
            notes.append(
                f"Part of the score is only the order of ties: with equal scores in another order, {own} could be "
                f"anything from {span[0]:.4f} to {span[1]:.4f}."
            )
        if outcomes.interval:
            ends = "{:.4f} to {:.4f}".format(*outcomes.interval)
            notes.append(
                f"Its nDCG@10 has a 95% interval of {ends}."
                if outcomes.units
                else f"An earlier release, which took all queries as independent, put its nDCG@10 within {ends}."
            )
        if declared is not None and abs(self.mean - float(declared)) > 10**-SCORE_DECIMALS:
            notes.append(f"The counts and the interval are those of a rerun, whose nDCG@10 is {self.mean:.4f}.")
        return notes

    def cut_off(self) -> list[str]:
        longer, documents = self.outcomes.cut_off, self.profile.task.spec.counts.documents
        if longer is None:
            return []
        limit = counted(self.outcomes.max_tokens or 0, "token")
        if not longer:
            return [f"The model reads every document whole, within its {limit}."]
        share = printing.share(printing.ratio(longer, documents))
        return [f"The model cuts off {longer:,} of {counted(documents, 'document')} ({share}): it reads only {limit}."]

    def against(self, rival: RecordedProfile) -> Matchup | None:
        return self.outcomes.against.get(rival.profile.name)


class Measurements:
    """The profiles that have per-query results. They are all from the same tables, so that they can be compared."""

    def __init__(self, profiles: list[CardSubset]) -> None:
        found = [
            RecordedProfile(each, each.record, each.record.outcomes)
            for each in profiles
            if each.record and each.record.outcomes
        ]
        self.profiles = {each.profile.name: each for each in found if each.record.rebuilt == found[0].record.rebuilt}
        self._unmeasured = [each.label for each in profiles if each.name not in self.profiles]

    @property
    def intervals(self) -> dict[str, list[float]]:
        outcomes = {name: each.outcomes for name, each in self.profiles.items()}
        return {name: each.interval for name, each in outcomes.items() if each.interval and each.units}

    def units(self) -> str:
        """A sentence on what the intervals and tests resample. It is empty if they resample single queries."""
        outcomes = [each.outcomes for each in self.profiles.values()]
        if not all(each.units for each in outcomes):
            return (
                "An earlier release recorded these statistics with all queries taken as independent, which overstates "
                "their certainty if queries share their positives. Once the task's tables are built or fetched, "
                "nanospec sync computes them anew."
            )
        units = outcomes[0].query_units
        if len(set(units)) == len(units):
            return ""
        return (
            "Intervals and tests treat queries with the same positives as one unit, "
            f"so the {counted(len(units), 'query')} count as {counted(len(set(units)), 'unit')}."
        )

    def scope(self) -> str:
        """A sentence that names the profiles without per-query results."""
        verb = "was" if len(self._unmeasured) == 1 else "were"
        return f"{listed(self._unmeasured)} {verb} not measured." if self.profiles and self._unmeasured else ""

    def room(self) -> str:
        """A sentence on how many queries the profiles differ on or, for a single profile, it can be beaten on."""
        by_query = list(zip(*(each.outcomes.scores for each in self.profiles.values()), strict=False))
        labels = [each.profile.label for each in self.profiles.values()]
        if len(labels) == 1:
            settled, opening = by_query.count((1,)), f"{labels[0]} has a perfect nDCG@10 on"
            rest = "a better system can gain only on the other {:,}"
        else:
            settled, opening = sum(len(set(own)) == 1 for own in by_query), f"{listed(labels)} score the same on"
            rest = "what sets them apart lies in the other {:,}"
        if settled in (0, len(by_query)):
            return f"{opening} {'every' if settled else 'no'} query."
        return f"{opening} {settled:,} of {counted(len(by_query), 'query')}, so {rest.format(len(by_query) - settled)}."

    def chart_in_words(self) -> str:
        rows = (
            f"{each.profile.label}: " + ", ".join(f"{count:,}" for count in each.bands)
            for each in self.profiles.values()
        )
        return f"Queries whose first positive is at rank {listed(BANDS)}. {'; '.join(rows)}"

    def short_lists(self) -> str:
        """A note for the chart, which counts a positive past the end of a short list as beyond the top 100."""
        by_depth: dict[int, list[str]] = {}
        for each in self.profiles.values():
            if each.profile.subset.depth < RECALL_CUTOFF and each.bands[-1]:
                by_depth.setdefault(each.profile.subset.depth, []).append(each.profile.label)
        ends = [f"rank {depth} for {listed(labels)}" for depth, labels in by_depth.items()]
        return f"“Beyond” is past the end of the lists, which is {'; '.join(ends)}." if ends else ""

    def matchups(self) -> list[str]:
        """A sentence for each pair of profiles, with the better one first."""
        pairs = combinations(sorted(self.profiles.values(), key=lambda each: -each.mean), 2)
        return [_matchup(own, rival, result) for own, rival in pairs if (result := own.against(rival))]

    def lead(self, scores: Scoreboard) -> str:
        """A sentence on whether the best profile is significantly better than the second."""
        best, second, *_ = *map(self.profiles.get, scores.ranked["ndcg@10"]), None, None
        if not (best and second and len(scores.leaders()) == 1 and best.mean > second.mean):
            return ""
        if not (best.outcomes.units and (result := best.against(second))):
            return ""
        return "That lead is significant." if result.p < _SIGNIFICANT else "That lead is not significant."

    @cached_property
    def missed(self) -> list[str]:
        """The queries for which no measured profile has a positive in its top 10."""
        misses = [set(each.outcomes.misses) for each in self.profiles.values()]
        return sorted(set.intersection(*misses)) if misses else []

    def misses(self, *, ids: bool = True) -> str:
        labels = [each.profile.label for each in self.profiles.values()]
        if not labels:
            return ""
        who = labels[0] if len(labels) == 1 else f"each of {listed(labels)}" if self._unmeasured else "every profile"
        if not self.missed:
            return f"No query is missed by {who}. A miss is a top 10 without a positive."
        more = len(self.missed[_MOST_NAMED:])
        named = listed(self.missed[:_MOST_NAMED] + [f"{more:,} more"] * bool(more))
        extent = f"{counted(len(self.missed), 'query')} {'is' if len(self.missed) == 1 else 'are'}"
        return f"{extent} missed by {who}, with no positive in the top 10" + (f": {named}." if ids else ".")

    def ranks_of(self, missed: str) -> str:
        by_place: dict[str, list[str]] = {}
        for each in self.profiles.values():
            by_place.setdefault(each.rank_in(missed), []).append(each.profile.label)
        places = "; ".join(f"{place} for {listed(labels)}" for place, labels in by_place.items())
        return f"The first positive is {places}."


def _matchup(own: RecordedProfile, rival: RecordedProfile, result: Matchup) -> str:
    label, other = own.profile.label, rival.profile.label
    if not (result.wins or result.losses):
        return f"{label} and {other} score the same on every query."
    p = "p < 0.001" if result.p < 0.001 else f"p = {result.p:.3f}"
    verdict = "is significantly better than" if result.p < _SIGNIFICANT else "is not significantly better than"
    counts = f"wins on {counted(result.wins, 'query')}, ties on {result.ties:,} and loses on {result.losses:,}"
    if not own.outcomes.units:
        return f"Against {other}, {label} {counts} ({p} if the queries are independent)."
    return f"{label} {verdict} {other}: it {counts} ({p})."
