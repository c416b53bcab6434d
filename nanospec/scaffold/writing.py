"""The steps of `new`: it drafts each task's YAML, takes it through the pipeline, and stages all the files."""

from __future__ import annotations

import logging
import shutil
from dataclasses import dataclass, field, replace
from pathlib import Path

from nanospec.core.errors import InputError, NanospecError, UnavailableError
from nanospec.core.files import write_atomically
from nanospec.core.report import Report, Result
from nanospec.core.staging import Stage
from nanospec.core.wording import command_line, some_of
from nanospec.pipeline.built_tables import refuse_replacing_source
from nanospec.pipeline.derivation import derive
from nanospec.pipeline.draft import Draft, Plan
from nanospec.pipeline.loaded_task import LoadedTask, RunOptions
from nanospec.pipeline.locking import without_stale_entries
from nanospec.pipeline.preparing import Prepared, prepared
from nanospec.pipeline.updates import edited, group_changes, is_skeleton
from nanospec.scaffold.group import existing_group, with_data_folder
from nanospec.scaffold.spec_text import SKELETON_TASK, skeleton_text, task_text
from nanospec.scaffold.task_source import is_in_repository
from nanospec.sources.access import repository_of
from nanospec.sources.reading import SourceReader
from nanospec.spec.models import TaskSpec
from nanospec.spec.source_file import place_of
from nanospec.spec.tasks import SPEC_SUFFIXES, Group, Task
from nanospec.spec.yaml.editing import edit_spec
from nanospec.spec.yaml.writer import plain_values
from nanospec.tables.locate import find_table
from nanospec.tables.roots import build_root
from nanospec.validators.registry import setting_rules

_OUTSIDE = "%s has no `source`, because its files are outside the repository, %s. Move them in to let others rebuild it"


@dataclass
class NewReport(Report):
    """`created` holds each new task's spec, by `<group>/<task>`; `written` lists the files."""

    created: dict[str, TaskSpec] = field(default_factory=dict)
    written: list[Path] = field(default_factory=list)
    _dropped: dict[str, dict[str, int]] = field(default_factory=dict)

    def dropped(self, task: str) -> dict[str, int]:
        """What was left out of a task's source, by reason."""
        return self._dropped[task]

    def add(self, task: Task) -> None:
        self.created[task.id], self._dropped[task.id] = task.spec, task.lock.cut.dropped if task.lock.cut else {}

    def to_dict(self) -> dict[str, object]:
        created = [
            {"task": task, "counts": spec.counts.model_dump(exclude_none=True), "dropped": self.dropped(task)}
            for task, spec in self.created.items()
        ]
        return super().to_dict() | {"created": created, "written": [path.as_posix() for path in self.written]}


@dataclass
class NewTasks:
    """`required` are the subsets that must be built now. Others may have to wait for `sync`."""

    group: Group
    starts_group: bool
    plan: Plan
    options: RunOptions
    required: set[str]
    report: NewReport = field(default_factory=NewReport)
    made: list[Task] = field(default_factory=list)
    in_the_way: list[Path] = field(default_factory=list)

    def draft(self, planned: list[Task], readers: dict[str, SourceReader]) -> list[Task]:
        """The tasks as they go into the pipeline. What can be refused is refused now, before a corpus is read."""
        group, names = self.group, {task.name.lower() for task in planned}
        if not all(map(is_in_repository, readers.values())) or not any(task.spec.source for task in group.tasks):
            group = with_data_folder(group)
        others = [task for task in group.tasks if task.name.lower() not in names]
        ready = prepared(group.with_tasks([*others, *planned]), [task.name for task in planned], self.plan)
        # The specs that were there are migrated or edited in place; the new ones are written whole.
        before = self.group.with_tasks(task for task in self.group.tasks if task.name.lower() not in names)
        self.ready = Prepared(before, ready.group.with_tasks(ready.group.tasks[: len(others)]))
        tasks = []
        for task in ready.group.tasks[len(others) :]:
            tasks.append(edited(task, {("source",): plain_values(readers[task.name].spec)}))
            findings = setting_rules.run(None, ready.group) + setting_rules.run(task.id, task)
            for finding in findings + setting_rules.only("unknown-subset").run(task.id, tasks[-1]):
                if finding.severity == "error":
                    raise NanospecError(f"{task.id} cannot be built: {finding.message}; {finding.help}")
            self._find_files_in_the_way(
                tasks[-1], [each for each in group.tasks if each.name.lower() == task.name.lower()]
            )
        return tasks

    def _find_files_in_the_way(self, task: Task, namesakes: list[Task]) -> None:
        """Those of the same task from the same file may be a killed run's. Whether they are shows once it is built."""
        files = self._files_of(task, namesakes)
        self.in_the_way += files
        places = [
            {*map(place_of, each.spec.source.files.values())} if each.spec.source else None
            for each in (task, *namesakes)
        ]
        if any(
            own != places[0] and (own or not each.lock.cut) for each, own in zip(namesakes, places[1:], strict=True)
        ):
            self._refuse(task.id, files)

    def _refuse(self, what: str, files: list[Path]) -> None:
        if files and not self.plan.overwrite:
            raise NanospecError(
                f"{what} would replace {some_of([str(path) for path in files])}, so nothing was written. "
                "Choose another task name, or pass --overwrite"
            )

    def _files_of(self, task: Task, namesakes: list[Task]) -> list[Path]:
        files = [each.document.path for each in namesakes]
        files += [task.document.path.with_suffix(suffix) for suffix in SPEC_SUFFIXES]
        for each in (task, *namesakes):
            files.append(each.lock_path)
            if task.group.spec.data:
                files += [file for table in each.tables for file in find_table(build_root(task), table, each.name)]
        return [file for file in dict.fromkeys(files) if file.exists()]

    def stage_task(self, task: Task, reader: SourceReader, stage: Stage) -> None:
        start = LoadedTask(task, build_root(task), self.options)
        try:
            draft = derive(start, replace(self.plan, overwrite=True), reader)
        except InputError as error:
            raise InputError([*self.report.findings, *error.attributed(task.id)]) from error
        assert draft.from_source
        refuse_replacing_source(draft.from_source.data, self.in_the_way, task.group.folder)
        self._report_unbuilt(draft)
        built = draft.finished(start)
        built.check_data()
        self.report.include(built.report)
        draft.stage_files(stage)
        kept = [*built.data.files.values(), *(built.stored(name).stored.files for name in built.task.spec.profiles)]
        self.in_the_way = [
            file for file in self.in_the_way if file in draft.files or not any(file in own for own in kept)
        ]
        task = draft.task
        if not is_in_repository(reader):
            logging.getLogger("nanospec").warning(_OUTSIDE, task.id, repository_of(task.group.folder))
            task = replace(task, spec=task.spec.model_copy(update={"source": None}))
        self.made.append(replace(task, lock=without_stale_entries(task).but(task=task.id)))

    def _report_unbuilt(self, draft: Draft) -> None:
        task = draft.task
        for name, reason in draft.unbuilt.items():
            if name in self.required or self.starts_group:
                raise UnavailableError(f"`{name}` of {task.id} cannot be built: {reason}")
            reason = f"{reason}. Then run `{command_line('sync', task.document.path)}`"
            self.report.results.append(Result(task.id, name, "lists", "not_run", reason=reason))

    def stage_specs(self, stage: Stage) -> None:
        """Specs are staged after their tables and locks, so that none is ever there without them."""
        folder = self.group.folder
        texts = {task.lock_path: task.lock.to_json() for task in self.made}
        texts |= {task.document.path: task_text(task.spec, folder) for task in self.made}
        if not self.made and not any(folder.glob("*.y*ml")):
            texts[folder / f"{SKELETON_TASK}.yaml"] = skeleton_text(folder)
        if self.starts_group:
            texts[self.group.document.path] = self.ready.group.document.text
        for path, text in texts.items():
            write_atomically(stage.path_for(path), text)
        self._refuse(
            some_of([task.id for task in self.made]), [file for file in self.in_the_way if not stage.is_unchanged(file)]
        )
        stage.remove(self.in_the_way)
        for task in self.made:
            self.report.add(task)

    def stage_totals(self, stage: Stage) -> None:
        """The group is read again, since another command may have added to it."""
        arrived = (path for path in stage.targets if path.exists() and path not in self.in_the_way)
        for path in (path for path in arrived if not stage.is_unchanged(path)):
            raise NanospecError(f"{path} was written meanwhile, so it was left alone; run the command again")
        if self.starts_group or not (group := existing_group(self.group.folder)):
            return
        others = [task for task in group.tasks if task.name.lower() not in {each.name.lower() for each in self.made}]
        changes = {} if any(map(is_skeleton, others)) else group_changes(group.with_tasks([*others, *self.made]))
        if changes:
            # The edit is made on a copy, which keeps the file's encoding and permissions.
            copy = shutil.copy(group.document.path, stage.path_for(group.document.path))
            replace(edit_spec(group.document, changes), path=Path(copy)).write()
