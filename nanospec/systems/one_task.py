"""Scores one system on one task."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from nanospec.benchmark.loaded_task import LoadedTask
from nanospec.core.errors import InputError, UnavailableError, UnreadableError
from nanospec.core.findings import Finding, Location
from nanospec.core.report import Report
from nanospec.scoring.metrics import Scored, score_ceiling, score_lists, without_self_matches
from nanospec.validators.runs import MISSING_QUERY, missing_queries


@dataclass(frozen=True)
class Offered:
    lists: dict[str, list[str]]
    origin: Literal["stored", "built"]


@dataclass(frozen=True)
class Ranked:
    """A system's answer to a task. `candidates` are what a reranker was offered."""

    lists: dict[str, list[str]]
    findings: list[Finding] = field(default_factory=list)
    file: Path | None = None
    cached: bool = False
    versions: dict[str, str] = field(default_factory=dict)
    candidates: Offered | None = None


# Raises UnavailableError if the task lacks something, and any other NanospecError if the system failed.
System = Callable[[LoadedTask], Ranked]


@dataclass(frozen=True)
class Measured:
    """`references` has, for each subset, the scores of its stored lists or why there are none."""

    ranked: Ranked
    scored: Scored
    positive_counts: list[int]
    missing: list[str]
    ceiling: float | None
    references: dict[str, Scored | str]


def score_task(system: System, loaded: LoadedTask) -> Measured | str:
    """The scores, or the reason why there are none."""
    task, own = loaded.task, []
    try:
        loaded.check_data()  # data that is not the declared data makes every comparison with a declared figure wrong
        data = loaded.scorable
        ranked = system(loaded)
        lists = without_self_matches(ranked.lists) if task.exclude_self_matches else ranked.lists
        missing = [query for query in data.positives if not lists.get(query)]
        problems = missing_queries(missing, len(data.positives), Location(ranked.file or task.document.path))
        own = [*ranked.findings, *(problem.as_finding(MISSING_QUERY.name, task.id) for problem in problems)]
        references = {name: _stored_scores(loaded, name) for name in task.subsets}
    except UnavailableError as error:
        return str(error)
    except InputError as error:
        own = error.attributed(task.id)
        return "a file cannot be used; see the findings"
    finally:
        # Warnings about a task are for its maintainer, who gets them from `validate`.
        waived = [each for each in loaded.report.waived if each.finding.severity == "error"]
        loaded.report = Report(loaded.report.errors, waived=waived)
        loaded.note(own)
    ceiling = score_ceiling(ranked.candidates.lists, data.positives).mean("ndcg@10") if ranked.candidates else None
    counts = [len(relevant) for relevant in data.positives.values()]
    return Measured(
        replace(ranked, lists=lists), score_lists(lists, data.positives), counts, missing, ceiling, references
    )


def _stored_scores(loaded: LoadedTask, name: str) -> Scored | str:
    try:
        loaded.check_lists(name)
    except UnavailableError as error:
        return "its stored list cannot be read" if isinstance(error, UnreadableError) else "no stored list at hand"
    return loaded.stored(name).measured.scored
