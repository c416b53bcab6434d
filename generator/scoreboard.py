"""The profiles of a task, a group or a collection side by side, and the sentences that compare them."""

from __future__ import annotations

from dataclasses import dataclass
from decimal import Decimal

from nanospec.core.wording import listed
from nanospec.generator.waived import WAIVED_MARK
from nanospec.prose.standings import ScoreTable, leaders, ranking
from nanospec.spec.figures import METRIC_LABELS, METRICS

NEAR_CEILING = Decimal("0.95")
NEAR_FLOOR = Decimal("0.10")


@dataclass(frozen=True)
class Scoreboard:
    """`labels` names each profile; `queries` is how many the scores are means over.

    `waived` are the profiles and metrics that a waiver covers, here or in a task that the mean takes in.
    """

    table: ScoreTable
    labels: dict[str, str]
    queries: int
    waived: frozenset[tuple[str, str]] = frozenset()

    @property
    def metrics(self) -> list[str]:
        return [metric for metric in METRICS if any(metric in scores for scores in self.table.values())]

    def score(self, profile: str, metric: str) -> Decimal | None:
        return self.table.get(profile, {}).get(metric)

    def mark(self, profile: str | None, metric: str = "ndcg@10") -> str:
        """With no profile, that of the best score."""
        best = (name for name, score in ranking(self.table, metric).items() if score == self.best(metric))
        return WAIVED_MARK * any((name, metric) in self.waived for name in ([profile] if profile else best))

    def best(self, metric: str = "ndcg@10") -> Decimal | None:
        return max(ranking(self.table, metric).values(), default=None)

    def leaders(self, metric: str = "ndcg@10") -> list[str]:
        return leaders(self.table, metric)

    @property
    def leader(self) -> str | None:
        """The label of the profile that leads on nDCG@10, for a table's cell."""
        ahead = self.leaders()
        return None if not ahead else self.labels[ahead[0]] if len(ahead) == 1 else "Tie"

    def comparison(self) -> list[str]:
        """Who leads on each metric on which profiles can be compared, and by how much."""
        ahead = {metric: self.leaders(metric) for metric in self.metrics if self.leaders(metric)}
        sweeps = len(ahead) > 1 and len({profile for profiles in ahead.values() for profile in profiles}) == 1
        if not sweeps:
            return [self._lead(metric) for metric in ahead]
        first, *others = ahead
        margins = [f"on {METRIC_LABELS[metric]} (by {self._margin(metric)})" for metric in others]
        return [self._lead(first), f"It also leads {listed(margins)}."]

    def standing(self, profile: str) -> str:
        """Where a profile stands on the first metric on which it can be compared, and what else it leads on."""
        label, compared = self.labels[profile], [each for each in self.table.get(profile, {}) if self.leaders(each)]
        if not compared:
            return ""
        metric, others = compared[0], ranking(self.table, compared[0])
        own, name = others.pop(profile), METRIC_LABELS[metric]
        gap, rivals = own - max(others.values()), self._best_of(others)
        if gap > 0:
            place = f"ranks best here, {gap} {name} ahead of {rivals}"
        else:
            place = f"trails {rivals} by {-gap} {name}" if gap else f"is level with {rivals} on {name}"
        leads = listed(METRIC_LABELS[each] for each in compared[1:] if self.leaders(each) == [profile])
        return f"{label} {place}" + (f", {'but' if gap < 0 else 'and'} has the best {leads}." if leads else ".")

    def reading(self) -> list[str]:
        """What the scores say about the use of the task."""
        notes, best = [], self.best()
        if best is not None and best >= NEAR_CEILING:
            notes.append(
                f"The best nDCG@10, {best}, is {'at' if best == 1 else 'near'} the ceiling: "
                "expect to see regressions here, and little difference between strong models."
            )
        if best is not None and best < NEAR_FLOOR:
            notes.append(
                f"The best nDCG@10, {best}, is {'at' if best == 0 else 'near'} the floor, "
                "so differences between profiles rest on few queries."
            )
        elif low := [name for name, score in ranking(self.table, "ndcg@10").items() if score < NEAR_FLOOR]:
            notes.append(f"nDCG@10 is near the floor for {self._named(low)}.")
        rankers, finders = self.leaders("ndcg@10"), self.leaders("recall@100")
        if rankers and finders and not set(rankers) & set(finders):
            notes.append(
                f"Ordering and coverage part ways: the best top 10 comes from {self._named(rankers)}, "
                f"the best top 100 from {self._named(finders)}."
            )
        return notes

    def _lead(self, metric: str) -> str:
        ranked, ahead, name = ranking(self.table, metric), self.leaders(metric), METRIC_LABELS[metric]
        best = ranked[ahead[0]]
        rest = {profile: score for profile, score in ranked.items() if profile not in ahead}
        if not rest:
            return f"{self._named(ahead)} tie on {name} at {best}."
        gap = best - max(rest.values())
        lead = f"leads on {name} with" if len(ahead) == 1 else f"tie on {name} at"
        narrow = ", a gap that one query could close" if metric == "ndcg@10" and gap * self.queries < 1 else ""
        return f"{self._named(ahead)} {lead} {best}, {gap} ahead of {self._best_of(rest)}{narrow}."

    def _margin(self, metric: str) -> Decimal:
        first, second, *_ = ranking(self.table, metric).values()
        return first - second

    def _best_of(self, scores: dict[str, Decimal]) -> str:
        return self._named([profile for profile, score in scores.items() if score == max(scores.values())])

    def _named(self, profiles: list[str]) -> str:
        return listed(self.labels[profile] for profile in profiles)
