"""Finds the figures that a spec's waivers cover.

Pages read no data, so they mark every figure that a waiver could excuse, even if that figure is right.
"""

from __future__ import annotations

from nanospec.spec.figures import CEILING, METRIC_LABELS
from nanospec.spec.tasks import Task, waivers_of

WAIVED_MARK = "†"

_METRIC_OF_RULE = {"hit": "hit@10", "recall": "recall@100", "ndcg": "ndcg@10", "ceiling": CEILING}


def waived_scores_of(task: Task) -> frozenset[tuple[str, str]]:
    """A waiver of `score-mismatch` covers every metric. Other rules start with the name of their metric."""
    return frozenset(
        (profile, metric)
        for waiver in waivers_of(task)
        for profile in task.spec.profiles
        for metric in METRIC_LABELS
        if waiver.subset in (None, profile)
        and waiver.names(("profiles", profile, metric))
        and (waiver.rule == "score-mismatch" or _METRIC_OF_RULE.get(waiver.rule.partition("-")[0]) == metric)
    )


def count_mark(task: Task, key: str) -> str:
    return WAIVED_MARK * any(each.rule == "count-mismatch" and each.names(("counts", key)) for each in waivers_of(task))
