"""The figures that prose can name. The names follow the spec's own keys."""

from __future__ import annotations

from collections.abc import Callable
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

from nanospec.prose import printing
from nanospec.prose.standings import score_table
from nanospec.spec.base import Model
from nanospec.spec.figures import METRIC_LABELS
from nanospec.spec.tasks import Collection, Group, Owner, Task, totals

# The labels of the metrics, by the names that placeholders give them: `ndcg` for nDCG@10.
METRIC_NAMES = {metric.partition("@")[0]: label for metric, label in METRIC_LABELS.items()}
# Caching is safe because a loaded spec never changes.
_CACHE_SIZE = 1024


class Figure(NamedTuple):
    value: Decimal
    style: Callable[[Decimal], str]

    def __str__(self) -> str:
        return self.style(self.value)


Figures: TypeAlias = dict[str, "Figure | Figures"]


def figures_of(owner: Owner) -> Figures:
    """The figures that a spec's prose can name. Beside its own, a task has `group`, a group has `tasks`, and a
    collection has `groups`."""
    if isinstance(owner, Task):
        return task_figures(owner) | {"group": _summed_figures(owner.group)}
    if isinstance(owner, Group):
        return _summed_figures(owner) | {"tasks": {task.name: task_figures(task) for task in owner.tasks}}
    return _summed_figures(owner) | {"groups": {group.name: figures_of(group) for group in owner.groups}}


def flattened(figures: Figures, prefix: str = "") -> dict[str, Figure]:
    """Each figure under the name that a placeholder gives it."""
    named: dict[str, Figure] = {}
    for key, item in figures.items():
        name = (f"{prefix}.{key}" if prefix else key) if key.isidentifier() else f'{prefix}["{key}"]'
        if isinstance(item, Figure):
            named[name] = item
        else:
            named |= flattened(item, name)
    return named


def _styled(style: Callable[[Decimal], str], **values: int | Decimal | None) -> Figures:
    return {key: Figure(Decimal(value), style) for key, value in values.items() if value is not None}


def _values(section: Model | None) -> dict[str, Any]:
    return dict(vars(section)) if section else {}


def _scores(scores: dict[str, Decimal]) -> Figures:
    return _styled(printing.score, **{metric.partition("@")[0]: value for metric, value in scores.items()})


def _depths(owner: Owner) -> Figures:
    return {name: _styled(printing.count, depth=subset.depth) for name, subset in owner.subsets.items()}


@lru_cache(maxsize=_CACHE_SIZE)
def task_figures(task: Task) -> Figures:
    spec, counts = task.spec, task.spec.counts
    spread = _values(spec.positives_per_query)
    declared_mean, multi = spread.pop("mean", None), spread.get("multi_positive_queries")
    # A mean written as 1.72 stands for the exact ratio, which has a third decimal to print.
    mean = printing.ratio(counts.positive_qrels, counts.queries) if counts.queries else declared_mean
    return {
        "counts": _styled(printing.count, **_values(counts)),
        "positives_per_query": _styled(printing.fine_mean, mean=mean)
        | _styled(printing.count, **spread)
        | _styled(printing.share, multi_positive_share=multi and printing.ratio(multi, counts.queries)),
        "mean_chars": _styled(printing.mean, **_values(spec.mean_chars)),
        "length_spread": {side: _styled(printing.count, **_values(own)) for side, own in spec.length_spread or ()},
        "subsets": _depths(task),
        "profiles": {
            name: _scores(profile.scores())
            | _styled(printing.score, ceiling=profile.ceiling)
            | _styled(printing.count, safeguard_rows=profile.safeguard_rows)
            | _styled(printing.mean, mean_candidates=profile.mean_candidates)
            for name, profile in spec.profiles.items()
        },
    }


@lru_cache(maxsize=_CACHE_SIZE)
def _summed_figures(group: Group | Collection) -> Figures:
    summed = totals(group.tasks)
    multi = [getattr(task.spec.positives_per_query, "multi_positive_queries", None) for task in group.tasks]
    return {
        "totals": _styled(printing.count, **summed),
        "positives_per_query": _styled(
            printing.fine_mean, mean=printing.ratio(summed["positive_qrels"], summed["queries"])
        )
        | _styled(printing.count, multi_positive_queries=None if None in multi else sum(filter(None, multi))),
        "subsets": _depths(group),
        "profiles": {name: _scores(scores) for name, scores in score_table(group).items()},
    }
