"""The profiles of a task, a group or a collection side by side, and the sentences that compare them."""

from __future__ import annotations

from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Literal

from nanospec.core.wording import listed
from nanospec.generator.waived import WAIVED_MARK
from nanospec.prose.standings import ScoreTable, leaders, ranking
from nanospec.spec.figures import METRIC_LABELS, METRICS

# The bounds by which HAKARI-Bench chose its core set.
NEAR_CEILING, NEAR_FLOOR = 0.90, 0.25


def nearness(ndcg: float | Decimal) -> Literal["ceiling", "floor", "neither"]:
    return "ceiling" if float(ndcg) >= NEAR_CEILING else "floor" if float(ndcg) <= NEAR_FLOOR else "neither"


@dataclass(frozen=True)
class Scoreboard:
    """`labels` has each profile's label, and `queries` is the number of queries that the scores are means over.

    `waived` has the (profile, metric) pairs that a waiver covers, in this task or in any task of the mean.
    """

    table: ScoreTable
    labels: dict[str, str]
    queries: int
    waived: frozenset[tuple[str, str]] = frozenset()

    @cached_property
    def metrics(self) -> list[str]:
        return [metric for metric in METRICS if any(metric in scores for scores in self.table.values())]

    @cached_property
    def ranked(self) -> dict[str, dict[str, Decimal]]:
        """By metric, the profiles' scores as printed, best first."""
        return {metric: ranking(self.table, metric) for metric in METRICS}

    @cached_property
    def _leaders(self) -> dict[str, list[str]]:
        return {metric: leaders(self.table, metric) for metric in METRICS}

    def score(self, profile: str, metric: str) -> Decimal | None:
        return self.table.get(profile, {}).get(metric)

    def mark(self, profile: str | None, metric: str = "ndcg@10") -> str:
        """The mark of a waived score, or an empty string. With no profile, it is the mark of the best score."""
        best = (name for name, score in self.ranked[metric].items() if score == self.best(metric))
        return WAIVED_MARK * any((name, metric) in self.waived for name in ([profile] if profile else best))

    def best(self, metric: str = "ndcg@10") -> Decimal | None:
        return max(self.ranked[metric].values(), default=None)

    @property
    def headroom(self) -> Decimal | None:
        """The nDCG@10 that a better system can still gain."""
        return None if (best := self.best()) is None else 1 - best

    @property
    def spread(self) -> Decimal | None:
        """The best profile's nDCG@10 minus the worst one's."""
        scores = self.ranked["ndcg@10"].values()
        return max(scores) - min(scores) if len(scores) > 1 else None

    @property
    def spread_mark(self) -> str:
        """The spread is marked if any score is waived, because that score could really be the best or the worst."""
        return max(map(self.mark, self.ranked["ndcg@10"])) if self.spread is not None else ""

    def leaders(self, metric: str = "ndcg@10") -> list[str]:
        return self._leaders[metric]

    @property
    def leader(self) -> str | None:
        """The label of the profile that leads on nDCG@10, for a table's cell."""
        ahead = self.leaders()
        return None if not ahead else self.labels[ahead[0]] if len(ahead) == 1 else "Tie"

    def comparison(self, verdict: str = "") -> list[str]:
        """Sentences on which profile leads on each metric. `verdict` is put after the first of them."""
        if not (compared := [metric for metric in self.metrics if self.leaders(metric)]):
            return []
        won: dict[tuple[str, ...], list[str]] = {}
        for metric in compared[1:]:
            won.setdefault(tuple(self.leaders(metric)), []).append(METRIC_LABELS[metric])
        notes = [self._lead(compared[0]), *filter(None, [verdict])]
        for ahead, metrics in won.items():
            verb = "share" if len(ahead) > 1 else "also has" if [*ahead] == self.leaders(compared[0]) else "has"
            notes.append(f"{self._named([*ahead])} {verb} the best {listed(metrics)}.")
        return notes

    def standing(self, profile: str) -> str:
        """A sentence on a profile's place on the first metric that can be compared, and on what else it leads."""
        label, compared = self.labels[profile], [each for each in self.table.get(profile, {}) if self.leaders(each)]
        if not compared:
            return ""
        metric, others = compared[0], dict(self.ranked[compared[0]])
        own, name = others.pop(profile), METRIC_LABELS[metric]
        ahead = [rival for rival, score in others.items() if score > own]
        if ahead:
            place = f"trails {self._named(ahead)} on {name}"
        elif own in others.values():
            place = f"is level with {self._best_of(others)} on {name}"
        else:
            place = "ranks best" if metric == "ndcg@10" else f"leads on {name}"
        leads = listed(METRIC_LABELS[each] for each in compared[1:] if self.leaders(each) == [profile])
        return f"{label} {place}" + (f", {'but' if ahead else 'and'} has the best {leads}." if leads else ".")

    def reading(self) -> list[str]:
        """Sentences on what the scores mean for someone who uses the task."""
        notes, scores = [], self.ranked["ndcg@10"]
        low = [name for name, score in scores.items() if nearness(score) == "floor"]
        if 0 < len(low) < len(scores):  # if all are low, `Fitness` already says so
            notes.append(f"nDCG@10 is near the floor for {self._named(low)}.")
        rankers, finders = self.leaders("ndcg@10"), self.leaders("recall@100")
        if rankers and finders and not set(rankers) & set(finders):
            notes.append(
                f"No profile is best at both ranking and recall: the best top 10 comes from {self._named(rankers)}, "
                f"the best top 100 from {self._named(finders)}."
            )
        return notes

    def _lead(self, metric: str) -> str:
        ranked, ahead, name = self.ranked[metric], self.leaders(metric), METRIC_LABELS[metric]
        best = ranked[ahead[0]]
        rest = {profile: score for profile, score in ranked.items() if profile not in ahead}
        if not rest:
            return f"{self._named(ahead)} tie on {name} at {best}."
        gap = best - max(rest.values())
        lead = f"leads on {name} with" if len(ahead) == 1 else f"tie on {name} at"
        narrow = ", a gap that one query could close" if metric == "ndcg@10" and gap * self.queries < 1 else ""
        return f"{self._named(ahead)} {lead} {best}, {gap} ahead of {self._best_of(rest)}{narrow}."

    def _best_of(self, scores: dict[str, Decimal]) -> str:
        return self._named([profile for profile, score in scores.items() if score == max(scores.values())])

    def _named(self, profiles: list[str]) -> str:
        return listed(self.labels[profile] for profile in profiles)
