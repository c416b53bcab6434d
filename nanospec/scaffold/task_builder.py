"""One new task: its tables, its candidate lists and its measured spec."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from nanospec.baselines.versions import version_differences
from nanospec.core.errors import UnavailableError
from nanospec.core.report import Report, Result
from nanospec.core.wording import command_line
from nanospec.pipeline.built_tables import sound
from nanospec.pipeline.loaded_task import LoadedTask, RunOptions
from nanospec.pipeline.open_orders import mark_of
from nanospec.pipeline.own_recipes import with_versions
from nanospec.pipeline.spec_values import as_written, measure_task
from nanospec.scaffold.task_source import source_to_keep
from nanospec.scoring.ranking import Ranking
from nanospec.sources.access import repository_of
from nanospec.sources.reading import FromSource, SourceReader
from nanospec.spec.models import SubsetSpec, TaskSpec
from nanospec.spec.tasks import Task
from nanospec.spec.yaml.writer import plain_values
from nanospec.tables.dataset import TaskData
from nanospec.tables.example_pairs import chosen_pairs, trimmed
from nanospec.tables.marks import Mark
from nanospec.validators.lists import StoredSubset

_EXAMPLE_CHARACTERS = 300
_OUTSIDE = "%s has no `source`, because its files are outside the repository, %s. Move them in to let others rebuild it"
_log = logging.getLogger("nanospec")


@dataclass
class TaskBuilder:
    """`task` starts with its name and settings alone. A subset in `required` must be built; others may have to wait."""

    task: Task
    required: set[str]
    options: RunOptions
    report: Report
    rankings: dict[str, Ranking] = field(default_factory=dict)
    marks: dict[str, Mark] = field(default_factory=dict)

    def build(self, reader: SourceReader) -> FromSource:
        """Afterwards `task.spec` is whole."""
        made, task = reader.read(), self.task
        loaded = sound(task, made, self.options)
        subsets = list(self._build_lists(loaded))
        source = source_to_keep(reader, made.record.format, made.split)
        if source is None:
            _log.warning(_OUTSIDE, task.id, repository_of(task.group.folder))
        task.spec = TaskSpec.model_validate(
            plain_values(task.spec)
            | as_written(task, measure_task(task, made.data, subsets))
            | {"source": source, "subsets": self._own_subsets(), "examples": _examples(made.data)}
            | {"provenance": {"cut": made.record}, "training": {"evaluation_split": made.split} if made.split else None}
        )
        loaded.check_data()
        self.report.include(loaded.report)
        return made

    def _build_lists(self, loaded: LoadedTask) -> Iterator[StoredSubset]:
        task = self.task
        for name in task.subsets:
            try:
                self.rankings[name] = loaded.ranking(name)
            except UnavailableError as error:
                if name in self.required:
                    raise UnavailableError(f"`{name}` of {task.id} cannot be built: {error}") from error
                reason = f"{error}. Then run `{command_line('sync', '--build', task.document.path)}`"
                self.report.results.append(Result(task.id, name, "lists", "not_run", reason=reason))
            else:
                self.marks[name] = mark_of(loaded, name)
                yield loaded.adopt(name, Path(task.subsets[name].table, task.name), self.marks[name])

    def _own_subsets(self) -> dict[str, SubsetSpec]:
        """The task repeats a recipe of the group only if that names other versions than made these lists."""
        own = dict(self.task.spec.subsets)
        for name, ranking in self.rankings.items():
            recipe = self.task.subsets[name].recipe
            if name in own or (recipe and version_differences(recipe.versions, ranking.versions)):
                own[name] = with_versions(own.get(name, SubsetSpec()), recipe, ranking.versions)
        return {name: subset for name, subset in own.items() if subset != SubsetSpec()}


def _examples(data: TaskData) -> list[dict[str, Any]]:
    examples = []
    for query, document in chosen_pairs(data):
        example: dict[str, Any] = {"query_id": query, "document_id": document}
        for key, text in (("query", data.queries[query]), ("document", data.corpus.get(document, ""))):
            example[key] = trimmed(text)
            if len(example[key]) > _EXAMPLE_CHARACTERS:
                example |= {key: example[key][:_EXAMPLE_CHARACTERS].rstrip(), f"{key}_truncated": True}
        examples.append(example)
    return examples
