"""One new task: its tables, its candidate lists and its measured spec."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

from nanospec.baselines.engines.base import Ranking
from nanospec.baselines.runner import Runner, RunOptions
from nanospec.baselines.versions import version_differences
from nanospec.benchmark.measuring import as_written, measure_task
from nanospec.core.errors import InputError, UnavailableError
from nanospec.core.report import Report, Result
from nanospec.scaffold.subsets import with_versions
from nanospec.sources.cutting import Limits, cut, keep_all
from nanospec.sources.layouts import read_source
from nanospec.sources.layouts.base import Source, Wanted
from nanospec.spec.config import config_for
from nanospec.spec.models import SubsetSpec, TaskSpec
from nanospec.spec.tasks import Task
from nanospec.spec.yaml.writer import plain_values
from nanospec.tables.dataset import TaskData
from nanospec.validators.rankings import ranking_rules
from nanospec.validators.registry import data_rules, integrity_rules
from nanospec.validators.waivers import apply_waivers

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
        self.report.findings += [replace(finding, task=task.id) for finding in outcome.findings]
        checked = apply_waivers(task, integrity_rules.run(task.id, data))
        if checked.errors:
            raise InputError(checked.findings)
        self.report.include(checked)
        self._build_lists(data)
        lists = {name: ranking.lists for name, ranking in self.rankings.items()}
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
            | as_written(task, measure_task(task, data, lists))
            | {"subsets": self._own_subsets(), "examples": _examples(data), "provenance": {"cut": provenance}}
            | {"training": {"evaluation_split": source.split} if source.split else None}
        )
        self.report.include(apply_waivers(task, data_rules.run(task.id, task, data)))
        return source, data

    def _build_lists(self, data: TaskData) -> None:
        task = self.task
        runner = Runner(data, task.group.folder, self.options)
        for name in task.subsets:
            try:
                self.rankings[name] = runner.build(config_for(task, name, runner.folder))
            except UnavailableError as error:
                if name in self.required:
                    raise UnavailableError(f"`{name}` of {task.id} cannot be built: {error}") from error
                reason = f"{error}. Then run `nanospec sync --build {task.document.path}`"
                self.report.results.append(Result(task.id, name, "lists", "not_run", reason=reason))
            else:
                self.report.include(apply_waivers(task, ranking_rules.run(task.id, data, name, self.rankings[name])))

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
