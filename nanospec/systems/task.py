"""Scores one system on one task. This is the unit of work that `--jobs` and `--scheduler` spread."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from nanospec.core.errors import InputError, UnavailableError
from nanospec.core.findings import Finding, Location
from nanospec.scoring.metrics import Scored, score_ceiling, score_lists, without_self_matches
from nanospec.spec.tasks import Task
from nanospec.tables.dataset import TaskData, load_stored_lists, load_task_data
from nanospec.validators.lists import StoredSubset
from nanospec.validators.registry import data_rules, integrity_rules, list_figure_rules, list_rules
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
System = Callable[[Task, TaskData], Ranked]


@dataclass(frozen=True)
class Measured:
    """`references` has, for each subset, the scores of its stored lists or why there are none."""

    ranked: Ranked
    scored: Scored
    positive_counts: list[int]
    missing: list[str]
    ceiling: float | None
    references: dict[str, Scored | str]
    findings: list[Finding]


@dataclass(frozen=True)
class NotScored:
    reason: str
    findings: list[Finding] = field(default_factory=list)


def score_task(task: Task, system: System, root: Path) -> Measured | NotScored:
    findings: list[Finding] = []
    try:
        data = load_task_data(root, task.name)
        # Data that is not the declared data makes every comparison with a declared figure wrong.
        findings += _errors(integrity_rules.run(task.id, data) + data_rules.run(task.id, task, data))
        if not data.positives or not data.corpus:
            return NotScored("its data holds nothing to score; see the findings", findings)
        ranked = system(task, data)
    except UnavailableError as error:
        return NotScored(str(error), findings)
    except InputError as error:
        return NotScored("a file cannot be used; see the findings", findings + error.attributed(task.id))

    lists = without_self_matches(ranked.lists) if task.exclude_self_matches else ranked.lists
    missing = [query for query in data.positives if not lists.get(query)]
    problems = missing_queries(missing, len(data.positives), Location(ranked.file or task.document.path))
    findings += [*ranked.findings, *(problem.as_finding(MISSING_QUERY.name, task.id) for problem in problems)]
    references = {name: _stored_scores(task, data, name, findings) for name in task.subsets}
    ceiling = score_ceiling(ranked.candidates.lists, data.positives).mean("ndcg@10") if ranked.candidates else None
    counts = [len(own) for own in data.positives.values()]
    return Measured(
        replace(ranked, lists=lists), score_lists(lists, data.positives), counts, missing, ceiling, references, findings
    )


def _stored_scores(task: Task, data: TaskData, name: str, findings: list[Finding]) -> Scored | str:
    subset = task.subsets[name]
    try:
        stored = StoredSubset(task, data, subset, load_stored_lists(data.root, subset.table, task.name))
    except UnavailableError:
        return "no stored list at hand"
    except InputError as error:
        findings += error.attributed(task.id, name)
        return "its stored list cannot be read"
    findings += _errors(list_rules.run(task.id, stored) + list_figure_rules.run(task.id, stored))
    return stored.measured.scored


def _errors(findings: list[Finding]) -> list[Finding]:
    """Warnings about a task are for its maintainer, who gets them from `validate`."""
    return [finding for finding in findings if finding.severity == "error"]
