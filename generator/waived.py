"""Which figures a spec's waivers cover. Pages read no data, so that is every figure that a waiver could excuse."""

from __future__ import annotations

from collections.abc import Iterable

from nanospec.spec.figures import CEILING, METRIC_LABELS
from nanospec.spec.models import Waiver
from nanospec.spec.tasks import Task, waivers_of

WAIVED_MARK = "†"

_METRIC_OF_RULE = {"hit": "hit@10", "recall": "recall@100", "ndcg": "ndcg@10", "ceiling": CEILING}


def waived_scores(waivers: list[Waiver], profiles: Iterable[str], mismatch: str) -> frozenset[tuple[str, str]]:
    """`mismatch` is the rule that covers every metric. A relation's rule begins with the name of its own."""
    return frozenset(
        (profile, metric)
        for profile in profiles
        for waiver in waivers
        for metric in METRIC_LABELS
        if waiver.subset in (None, profile)
        and waiver.names(("profiles", profile, metric))
        and (waiver.rule == mismatch or _METRIC_OF_RULE.get(waiver.rule.partition("-")[0]) == metric)
    )


def waived_scores_of(task: Task) -> frozenset[tuple[str, str]]:
    return waived_scores(waivers_of(task), task.spec.profiles, "score-mismatch")


def count_mark(task: Task, key: str) -> str:
    return WAIVED_MARK * any(each.rule == "count-mismatch" and each.names(("counts", key)) for each in waivers_of(task))
