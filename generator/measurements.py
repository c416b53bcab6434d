"""What a task's records show of its profiles, in plain sentences."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from nanospec.core.wording import counted, listed
from nanospec.generator.scoreboard import Scoreboard
from nanospec.generator.subsets import CardSubset
from nanospec.prose import printing
from nanospec.prose.standings import ranking
from nanospec.spec.figures import RECALL_CUTOFF, SCORE_DECIMALS, TOP_CUTOFF
from nanospec.spec.records import Matchup, Outcomes

BANDS = "1", f"2–{TOP_CUTOFF}", f"{TOP_CUTOFF + 1}–{RECALL_CUTOFF}", "beyond"
_SIGNIFICANT = 0.05
# A narrower range would not change a score's second decimal.
_TIES_MATTER = 0.005
_MOST_NAMED = 8


@dataclass(frozen=True)
class Measured:
    """One profile. `rivals` are the task's other measured profiles, with their labels."""

    profile: CardSubset
    outcomes: Outcomes
    rivals: dict[str, str]

    @cached_property
    def bands(self) -> list[int]:
        """How many queries have their first positive in each of `BANDS`."""
        ranks = [int(rank) or RECALL_CUTOFF + 1 for rank in self.outcomes.ranks.split()]
        return [
            sum(low < rank <= high for rank in ranks) for low, high in pairwise((0, 1, TOP_CUTOFF, RECALL_CUTOFF, 999))
        ]

    def first_positives(self) -> str:
        first, *lower = self.bands
        depth = min(self.profile.subset.depth, RECALL_CUTOFF)
        places = f"at ranks {BANDS[1]}", f"at {BANDS[2]}", f"beyond rank {depth}"
        rest = [f"{place} for {count:,}" for place, count in zip(places, lower, strict=True) if count]
        opening = f"It ranks a positive first for {first:,} of {counted(sum(self.bands), 'query')}"
        return f"{opening}; the first positive lies {listed(rest)}." if rest else f"{opening}."

    def certainty(self) -> list[str]:
        outcomes, declared, notes = self.outcomes, self.profile.profile.ndcg, []
        mean = math.fsum(outcomes.scores) / len(outcomes.scores)
        if declared is not None and abs(mean - float(declared)) > 10**-SCORE_DECIMALS:
            notes.append(f"This is measured on a rerun, whose nDCG@10 is {mean:.4f}.")
        if outcomes.interval:
            notes.append("The 95% interval of its nDCG@10 is {:.4f} to {:.4f}.".format(*outcomes.interval))
        if (span := outcomes.tie_range) and span[1] - span[0] >= _TIES_MATTER:
            own = f"its {printing.score(declared)}" if declared is not None else "it"
            notes.append(
                f"Part of the score is only the order of ties: with equal scores in another order, {own} could be "
                f"anything from {span[0]:.4f} to {span[1]:.4f}."
            )
        return notes

    def cut_off(self) -> list[str]:
        longer, documents = self.outcomes.cut_off, self.profile.task.spec.counts.documents
        if longer is None:
            return []
        limit = counted(self.outcomes.max_tokens or 0, "token")
        if not longer:
            return [f"The model reads every document whole, within its {limit}."]
        share = printing.share(printing.ratio(longer, documents))
        return [f"The model reads {limit}, so it cuts off {longer:,} of {counted(documents, 'document')} ({share})."]

    def matchups(self) -> list[str]:
        own = self.outcomes.against
        return [_matchup(label, own[name]) for name, label in self.rivals.items() if name in own]

    def is_significant(self, rival: str) -> bool | None:
        own = self.outcomes.against.get(rival) if rival in self.rivals else None
        return own.p < _SIGNIFICANT if own else None


def _matchup(rival: str, own: Matchup) -> str:
    p = "p < 0.001" if own.p < 0.001 else f"p = {own.p:.3f}"
    verdict = "significant" if own.p < _SIGNIFICANT else "not significant"
    counts = f"wins on {counted(own.wins, 'query')}, ties on {own.ties:,} and loses on {own.losses:,}"
    return f"Against {rival} it {counts}; the difference is {verdict} ({p})."


class Measurements:
    """The profiles whose records have outcomes, all on the same tables."""

    def __init__(self, profiles: list[CardSubset]) -> None:
        found = [(each, each.record, each.record.outcomes) for each in profiles if each.record and each.record.outcomes]
        found = [each for each in found if each[1].is_of_same_tables(found[0][1])]
        self.profiles = {
            own.name: Measured(own, outcomes, {each.name: each.label for each, *_ in found if each is not own})
            for own, _, outcomes in found
        }
        self._are_all = len(found) == len(profiles)

    @cached_property
    def missed(self) -> list[str]:
        """The queries for which no measured profile has a positive in its top 10."""
        misses = [set(each.outcomes.misses) for each in self.profiles.values()]
        return sorted(set.intersection(*misses)) if misses else []

    def misses(self) -> str:
        if not self.profiles:
            return ""
        labels = [each.profile.label for each in self.profiles.values()]
        who = labels[0] if len(labels) == 1 else "every profile" if self._are_all else f"each of {listed(labels)}"
        others = "" if self._are_all else " The other profiles were not measured."
        if not self.missed:
            finder = who if len(labels) == 1 else "at least one profile"
            return f"No query is missed altogether: {finder} has a positive in its top 10 for each."
        named = self.missed[:_MOST_NAMED] + [f"{len(self.missed[_MOST_NAMED:]):,} more"] * (
            len(self.missed) > _MOST_NAMED
        )
        extent = f"{counted(len(self.missed), 'query')} {'is' if len(self.missed) == 1 else 'are'}"
        return f"{extent} missed by {who}, with no positive in the top 10: {listed(named)}.{others}"

    def lead(self, scores: Scoreboard) -> str:
        """Whether the leader's margin over the runner-up would hold on other queries."""
        best, second, *_ = *ranking(scores.table, "ndcg@10"), "", ""
        holds = (
            self.profiles[best].is_significant(second) if best in self.profiles and scores.leaders() == [best] else None
        )
        if holds is None:
            return ""
        return (
            f"The lead on nDCG@10 is {'significant' if holds else 'not significant: other queries could reverse it'}."
        )
