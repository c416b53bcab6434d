"""The steps of `new`: what is refused, what is staged, and in which order."""

from __future__ import annotations

import shutil
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from nanospec.core.errors import InputError, NanospecError
from nanospec.core.files import write_atomically
from nanospec.core.report import Report
from nanospec.core.staging import Stage
from nanospec.core.wording import some_of
from nanospec.pipeline.built_tables import keep_source, stage_tables
from nanospec.pipeline.loaded_task import RunOptions
from nanospec.pipeline.own_recipes import with_versions
from nanospec.pipeline.updates import group_changes, is_skeleton
from nanospec.scaffold.group import DATA_FOLDER, existing_group, writable_root
from nanospec.scaffold.spec_text import SKELETON_TASK, group_text, skeleton_text, task_text
from nanospec.scaffold.subsets import task_subsets
from nanospec.scaffold.task_builder import TaskBuilder
from nanospec.sources.reading import SourceReader
from nanospec.spec.loader import SPEC_SUFFIXES
from nanospec.spec.models import SPEC_VERSION, Counts, TaskSpec
from nanospec.spec.recipes import DenseRecipe
from nanospec.spec.tasks import Group, Task
from nanospec.spec.yaml.document import Document
from nanospec.spec.yaml.editing import edit_spec
from nanospec.tables.locate import find_table
from nanospec.tables.writer import write_lists
from nanospec.validators.registry import setting_rules


@dataclass
class NewReport(Report):
    """`created` holds each new task's spec, by `<group>/<task>`; `written` lists the files."""

    created: dict[str, TaskSpec] = field(default_factory=dict)
    written: list[Path] = field(default_factory=list)

    def dropped(self, task: str) -> dict[str, int]:
        """What was left out of a task's source, by reason."""
        provenance = self.created[task].provenance
        return provenance.cut.dropped if provenance and provenance.cut else {}

    def to_dict(self) -> dict[str, object]:
        created = [
            {"task": task, "counts": spec.counts.model_dump(exclude_none=True), "dropped": self.dropped(task)}
            for task, spec in self.created.items()
        ]
        return super().to_dict() | {"created": created, "written": [path.as_posix() for path in self.written]}


@dataclass
class NewTasks:
    group: Group
    starts_group: bool
    options: RunOptions
    report: NewReport = field(default_factory=NewReport)
    replaced: list[Path] = field(default_factory=list)

    def plan(
        self, name: str, language: str | None, document_language: str | None, dense: DenseRecipe | None, overwrite: bool
    ) -> Task:
        """The task with its settings. What can be refused is refused now, before a corpus is read."""
        group = self.group
        language = language or group.spec.language
        spec = TaskSpec(
            spec_version=SPEC_VERSION,
            name=name,
            language=None if language == group.spec.language else language,
            document_language=document_language,
            subsets=task_subsets(group, language, dense),
            counts=Counts(queries=0, documents=0, positive_qrels=0),
        )
        task = Task(spec, Document(group.folder / f"{name}.yaml", ""), group)
        for finding in setting_rules.run(None, group) + setting_rules.run(task.id, task):
            if finding.severity == "error":
                raise NanospecError(f"{task.id} cannot be built: {finding.message}; {finding.help}")
        namesakes = [other for other in group.tasks if other.name.lower() == name.lower()]
        if in_the_way := self._files_of(task, namesakes):
            if not overwrite:
                raise NanospecError(
                    f"{task.id} would replace {some_of([str(path) for path in in_the_way])}, so nothing was written. "
                    "Choose another task name, or pass --overwrite"
                )
            self.replaced += in_the_way
        group.tasks = [other for other in group.tasks if other not in namesakes]
        return task

    def _files_of(self, task: Task, namesakes: list[Task]) -> list[Path]:
        root, files = writable_root(self.group), [other.document.path for other in namesakes]
        files += [path for suffix in SPEC_SUFFIXES if (path := task.document.path.with_suffix(suffix)).exists()]
        for each in (task, *namesakes):
            for table in each.tables:
                files += find_table(root, table, each.name)
        return list(dict.fromkeys(files))

    def write_tables(self, task: Task, reader: Callable[[], SourceReader], asked_for: set[str], stage: Stage) -> None:
        group = self.group
        # The group's weighted scores need every task's, so those subsets cannot wait.
        required = set(task.subsets) if self.starts_group else asked_for | group.spec.profiles.keys()
        builder = TaskBuilder(task, required, self.options, self.report)
        try:
            made = builder.build(reader())
        except InputError as error:
            raise InputError([*self.report.findings, *error.attributed(task.id)]) from error
        keep_source(made.data, self.replaced, group.folder)
        root = writable_root(group)
        stage_tables(made, root, task, stage)
        for name, ranking in builder.rankings.items():
            path = stage.path_for(root / task.subsets[name].table / f"{task.name}.parquet")
            write_lists(path, ranking.lists, builder.marks[name])
        if self.starts_group:
            subsets = {
                name: with_versions(subset, subset.recipe, builder.rankings[name].versions)
                for name, subset in group.spec.subsets.items()
            }
            group.spec = group.spec.model_copy(update={"subsets": subsets})

    def write_specs(self, tasks: list[Task], stage: Stage) -> None:
        """Specs are staged after their tables, so that none is ever there without them."""
        group, folder = self.group, self.group.folder
        if arrived := [path for task in tasks for path in self._files_of(task, []) if path not in self.replaced]:
            raise NanospecError(f"{arrived[0]} was written meanwhile, so it was left alone; run the command again")
        stage.remove(self.replaced)
        texts = {task.document.path: task_text(task.spec, folder) for task in tasks}
        if not tasks and not any(folder.glob("*.y*ml")):
            texts[folder / f"{SKELETON_TASK}.yaml"] = skeleton_text(folder)
        for path, text in texts.items():
            write_atomically(stage.path_for(path), text)
        if self.starts_group:
            write_atomically(stage.path_for(group.document.path), group_text(group.spec, folder))
        else:
            self._update_group(tasks, stage)
        self.report.created = {task.id: task.spec for task in tasks}

    def _update_group(self, tasks: list[Task], stage: Stage) -> None:
        """The group is read again, since another command may have added to it."""
        group, names = existing_group(self.group.folder) or self.group, {task.name.lower() for task in tasks}
        group.tasks = [other for other in group.tasks if other.name.lower() not in names]
        measured = not any(map(is_skeleton, group.tasks))
        group.tasks += tasks
        changes = group_changes(group) if measured else {}
        if not (group.spec.data and group.spec.data.path):
            changes["data", "path"] = DATA_FOLDER
        edit = edit_spec(group.document, changes)
        if edit.changed:
            # The edit is made on a copy, which keeps the file's encoding and permissions.
            copy = shutil.copy(edit.path, stage.path_for(edit.path))
            replace(edit, path=Path(copy)).write()
