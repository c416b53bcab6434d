"""Puts a system beside the references, on one task or on a mean of tasks, with intervals and tests."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from nanospec.scoring.metrics import Scored
from nanospec.scoring.statistics import CONFIDENCE, RESAMPLES, Floats, Ratios, holm, intervals, paired_p_values
from nanospec.spec.figures import METRICS
from nanospec.spec.tasks import Task
from nanospec.systems.evaluation import Difference, Reference, Table, Weighting
from nanospec.systems.one_task import Measured


def statistics_used(seed: int) -> dict[str, object]:
    return {
        "interval": "percentile bootstrap over queries",
        "confidence": CONFIDENCE,
        "test": "two-sided paired randomization test",
        "correction": "Holm",
        "family": "all tested references and metrics of one task, or of one mean",
        "resamples": RESAMPLES,
        "seed": seed,
    }


def build_table(tasks: Mapping[Task, Measured], weighting: Weighting, seed: int) -> Table:
    queries = [len(measured.scored.per_query) for measured in tasks.values()]
    weights = [count / sum(queries) if weighting == "queries" else 1 / len(tasks) for count in queries]
    names = dict.fromkeys(name for task in tasks for name in task.subsets)
    references = [_reference(name, tasks, weights) for name in names]
    tested = [reference.subset for reference in references if reference.tested]
    scores = _mean([measured.scored.scores(task.recall) for task, measured in tasks.items()], weights)

    # The first rows are the system's scores; then come its differences from each tested reference.
    ratios = [_ratios(task, measured, tested) for task, measured in tasks.items()]
    bounds, own = intervals(ratios, weights, seed), len(METRICS)
    p_values = paired_p_values(
        [Ratios(r.task, r.numerators[own:], r.denominators[own:]) for r in ratios], weights, seed
    )
    tests = zip(bounds[own:], p_values, holm(p_values), strict=True)

    def with_tests(reference: Reference) -> Reference:
        gaps: dict[str, float] = {metric: scores[metric] - reference.scores[metric] for metric in METRICS}
        return replace(reference, differences={metric: Difference(gap, *next(tests)) for metric, gap in gaps.items()})

    ceilings = [{} if each.ceiling is None else {"ceiling": each.ceiling} for each in tasks.values()]
    return Table(
        queries=sum(queries),
        scores=scores,
        intervals=dict(zip(METRICS, bounds[:own], strict=True)),
        ceiling=_mean(ceilings, weights).get("ceiling"),
        references=[with_tests(reference) if reference.tested else reference for reference in references],
    )


def _mean(figures: Sequence[Mapping[str, float]], weights: Sequence[float]) -> dict[str, float]:
    """Of each figure that every task has."""
    return {
        key: math.fsum(weight * own[key] for own, weight in zip(figures, weights, strict=True))
        for key in figures[0]
        if all(key in own for own in figures)
    }


def _reference(name: str, tasks: Mapping[Task, Measured], weights: Sequence[float]) -> Reference:
    stored = {task: measured.references.get(name, "no such subset") for task, measured in tasks.items()}
    scored = {task: own for task, own in stored.items() if isinstance(own, Scored)}
    depth = min(task.subsets[name].depth for task in tasks if name in task.subsets)
    if len(scored) == len(tasks):
        scores = _mean([own.scores(task.recall) for task, own in scored.items()], weights)
        per_query = next(iter(scored.values())).per_query if len(tasks) == 1 else {}
        return Reference(name, depth, scores, tested=True, per_query=per_query)
    declared = [{metric: float(score) for metric, score in task.scores(name).items()} for task in tasks]
    reasons = [own for own in stored.values() if isinstance(own, str)]
    extent = f" for {len(reasons)} of {len(tasks)} tasks" if len(tasks) > 1 else ""
    return Reference(
        name, depth, _mean(declared, weights), tested=False, reason=" or ".join(dict.fromkeys(reasons)) + extent
    )


def _ratios(task: Task, measured: Measured, tested: list[str]) -> Ratios:
    def by_metric(scored: Scored) -> Floats:
        return np.array([[scores[metric] for scores in scored.per_query.values()] for metric in METRICS])

    own = by_metric(measured.scored)
    sizes = np.ones_like(own)
    if task.recall == "pooled":
        sizes[METRICS.index("recall@100")] = measured.positive_counts
    others = [scored for name in tested if isinstance(scored := measured.references[name], Scored)]
    values = np.vstack([own, *(own - by_metric(other) for other in others)])
    denominators = np.tile(sizes, (1 + len(others), 1))
    return Ratios(task.id, values * denominators, denominators)
