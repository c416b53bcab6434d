"""Finds which profile leads on a metric. Pages and claims both compare scores as they are printed."""

from __future__ import annotations

from decimal import Decimal

from nanospec.core.wording import some_of
from nanospec.spec.figures import METRIC_LABELS, METRICS, SCORE_DECIMALS, rounded
from nanospec.spec.narrative import Claim
from nanospec.spec.tasks import Owner, Task, weighted_score

# By profile, then by metric.
ScoreTable = dict[str, dict[str, Decimal]]


def score_table(owner: Owner) -> ScoreTable:
    """A task's declared scores, or a group's query-weighted ones."""
    if not isinstance(owner, Task):
        return weighted_table(owner.tasks)
    return {name: scores for name in (*owner.subsets, *owner.spec.profiles) if (scores := owner.scores(name))}


def weighted_table(tasks: list[Task]) -> ScoreTable:
    """The scores that every task declares, as means weighted by queries."""
    table: ScoreTable = {}
    for name in score_table(tasks[0]) if tasks else ():
        for metric in METRICS:
            if (score := weighted_score(tasks, name, metric)) is not None:
                table.setdefault(name, {})[metric] = score
    return table


def ranking(table: ScoreTable, metric: str) -> dict[str, Decimal]:
    """The profiles that have the metric, best first, with their scores as printed."""
    printed = {name: rounded(scores[metric], SCORE_DECIMALS) for name, scores in table.items() if metric in scores}
    return dict(sorted(printed.items(), key=lambda entry: -entry[1]))


def leaders(table: ScoreTable, metric: str) -> list[str]:
    """The best profiles, of which a tie has several. There are none if fewer than two profiles have the metric."""
    ranked = ranking(table, metric)
    return [name for name, score in ranked.items() if score == max(ranked.values())] if len(ranked) > 1 else []


def objection(claim: Claim, table: ScoreTable) -> str | None:
    """Why the figures do not support a claim; None if they do."""
    ranked, metric = ranking(table, claim.leads), METRIC_LABELS[claim.leads]
    rivals = [name for name in claim.over or table if name != claim.profile]
    stated = f"{claim.profile} is claimed to lead on {metric}"
    if lacking := [name for name in (claim.profile, *rivals) if name not in ranked]:
        return f"{stated}, but there is no such score for {some_of(lacking)}"
    if not rivals:
        return f"{stated}, but there is no other profile to compare it with"
    own, best = ranked[claim.profile], max(rivals, key=ranked.__getitem__)
    if ranked[best] > own:
        return f"{stated}, but it scores {own} and {best} scores {ranked[best]}"
    if ranked[best] == own and not claim.ties:
        return f"{stated}, but it ties with {best} at {own}"
    return None
