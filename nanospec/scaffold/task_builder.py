"""One new task: its tables, its candidate lists and its measured spec."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any

from nanospec.baselines.versions import version_differences
from nanospec.benchmark.loaded_task import LoadedTask, RunOptions
from nanospec.benchmark.spec_values import as_written, measure_task
from nanospec.core.errors import InputError, UnavailableError
from nanospec.core.report import Report, Result
from nanospec.scaffold.subsets import with_versions
from nanospec.scoring.ranking import Ranking
from nanospec.sources.cutting import Limits, cut, keep_all
from nanospec.sources.layouts import read_source
from nanospec.sources.layouts.base import Source, Wanted
from nanospec.spec.models import SubsetSpec, TaskSpec
from nanospec.spec.tasks import Task
from nanospec.spec.yaml.writer import plain_values
from nanospec.tables.dataset import TaskData
from nanospec.validators.lists import StoredSubset

_EXAMPLES = 3
_EXAMPLE_CHARACTERS = 300


@dataclass
class TaskBuilder:
    """`task` starts with its name and settings alone. A subset in `required` must be built; others may have to wait."""

    task: Task
    required: set[str]
    options: RunOptions
    report: Report
    rankings: dict[str, Ranking] = field(default_factory=dict)

    def build(self, wanted: Wanted, limits: Limits | None) -> tuple[Source, TaskData]:
        """Afterwards `task.spec` is whole. Without `limits`, nothing is cut."""
        layout, source = read_source(wanted)
        outcome = cut(source, limits) if limits else keep_all(source)
        data, task = outcome.data, self.task
        loaded = LoadedTask(
            task, data, self.options, Report([replace(each, task=task.id) for each in outcome.findings])
        )
        if loaded.check_tables().errors:
            raise InputError(loaded.report.findings)
        subsets = list(self._build_lists(loaded))
        limits = limits or Limits(len(source.queries), len(data.corpus))
        provenance = {
            "source": wanted.path.resolve().name,
            "format": layout,
            "max_queries": limits.queries,
            "max_documents": limits.documents,
            "seed": limits.seed,
            "dropped": outcome.dropped,
        }
        task.spec = TaskSpec.model_validate(
            plain_values(task.spec)
            | as_written(task, measure_task(data, subsets))
            | {"subsets": self._own_subsets(), "examples": _examples(data), "provenance": {"cut": provenance}}
            | {"training": {"evaluation_split": source.split} if source.split else None}
        )
        loaded.check_data()
        self.report.include(loaded.report)
        return source, data

    def _build_lists(self, loaded: LoadedTask) -> Iterator[StoredSubset]:
        task = self.task
        for name in task.subsets:
            try:
                self.rankings[name] = loaded.ranking(name)
            except UnavailableError as error:
                if name in self.required:
                    raise UnavailableError(f"`{name}` of {task.id} cannot be built: {error}") from error
                reason = f"{error}. Then run `nanospec sync --build {task.document.path}`"
                self.report.results.append(Result(task.id, name, "lists", "not_run", reason=reason))
            else:
                yield loaded.adopt(name, Path(task.subsets[name].table, task.name))

    def _own_subsets(self) -> dict[str, SubsetSpec]:
        """The task repeats a recipe of the group only if that names other versions than made these lists."""
        own = dict(self.task.spec.subsets)
        for name, ranking in self.rankings.items():
            recipe = self.task.subsets[name].recipe
            if name in own or (recipe and version_differences(recipe.versions, ranking.versions)):
                own[name] = with_versions(own.get(name, SubsetSpec()), recipe, ranking.versions)
        return {name: subset for name, subset in own.items() if subset != SubsetSpec()}


def _examples(data: TaskData) -> list[dict[str, Any]]:
    """Spread over the queries, since neighbours often share a document."""
    examples = []
    step = max(1, len(data.positives) // _EXAMPLES)
    for query in islice(data.positives, 0, step * _EXAMPLES, step):
        grades = data.judgments[query]
        document = max(grades, key=grades.__getitem__)
        example: dict[str, Any] = {"query_id": query, "document_id": document}
        for key, text in (("query", data.queries[query]), ("document", data.corpus.get(document, ""))):
            example[key] = " ".join(text.split())
            if len(example[key]) > _EXAMPLE_CHARACTERS:
                example |= {key: example[key][:_EXAMPLE_CHARACTERS].rstrip(), f"{key}_truncated": True}
        examples.append(example)
    return examples
