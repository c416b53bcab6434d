"""Loads the specs that a command selects, and runs a job on each of their tasks."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property, partial
from pathlib import Path
from typing import Self, TypeVar

from nanospec.core import progress
from nanospec.core.errors import InputError, NanospecError
from nanospec.core.files import Paths, StrPath
from nanospec.core.findings import Finding, Location, Severity, capped
from nanospec.core.parallel import Failure, run_all
from nanospec.core.report import Report
from nanospec.core.wording import choose_from, listed, some_of
from nanospec.pipeline.loaded_task import LoadedTask, RunOptions
from nanospec.spec.loader import load_specs
from nanospec.spec.selection import Choices, with_language_and_family
from nanospec.spec.tasks import Group, Owner, Task
from nanospec.tables.hub import fetch_dataset
from nanospec.tables.roots import absent_tables, checked_data_folder, group_root, task_root
from nanospec.validators.registry import catalogue_rules, collection_rules, setting_rules
from nanospec.validators.waivers import apply_waivers, stale_waivers

Outcome = TypeVar("Outcome")


class Catalogue:
    """The selected specs and their locks. With `skeletons`, a task may still lack its counts."""

    def __init__(
        self, paths: Paths, data: StrPath | None = None, options: RunOptions | None = None, *, skeletons: bool = False
    ) -> None:
        self.data_folder, self.options = checked_data_folder(data), options or RunOptions()
        self.specs = load_specs(paths, skeletons=skeletons)
        self.groups, self.tasks = self.specs.groups, self.specs.tasks
        self.size = len(self.tasks) + len(self.specs.unloaded)
        self._roots: dict[Group, Path | str] = {}

    @cached_property
    def settings(self) -> Report:
        """What loading the specs found, and the rules on their names, subsets, recipes and waivers."""
        own = [apply_waivers(group, setting_rules.run(None, group)) for group in self.groups]
        own += [apply_waivers(task, found) for task in self.tasks if (found := setting_rules.run(task.id, task))]
        own += [Report(collection_rules.run(None, each, self.groups)) for each in self.specs.collections]
        names = catalogue_rules.run(None, self.groups, self.specs.collections)
        return Report.of(Report(self.specs.findings + names), *own)

    @cached_property
    def faults(self) -> list[Finding]:
        """The errors that make the specs unusable. A wrong figure is not one of them."""
        return capped(self.settings.errors)

    def usable(self) -> Self:
        if self.faults:
            raise InputError(self.faults)
        return self

    def narrow(self, language: Choices, family: Choices) -> None:
        self.tasks = with_language_and_family(self.tasks, language, family)
        emptied = {group for group in self.groups if group.tasks} - {task.group for task in self.tasks}
        self.groups = [group for group in self.groups if group not in emptied]

    def require_subset(self, name: str) -> None:
        if name not in (known := dict.fromkeys(name for task in self.tasks for name in task.subsets)):
            raise NanospecError(f"none of the selected tasks has a subset `{name}`; {choose_from(name, known)}")

    def load(self, task: Task) -> LoadedTask:
        """The catalogue keeps no task's data, so memory holds one task at a time."""
        return LoadedTask(task, self._origin(task), self.options)

    def _origin(self, task: Task) -> Path | str:
        if task.group not in self._roots:
            self._roots[task.group] = group_root(task.group, self.data_folder)
        return task_root(task, self._roots[task.group])

    def tables_at_hand(self, task: Task) -> Path | str:
        """The folder that has the task's tables, or the reason why none has."""
        root = self._origin(task)
        if isinstance(root, Path) and (absent := absent_tables(root, task)):
            return f"{root} lacks the task's {listed(absent)}; add them, or pass --data DIR"
        return root

    def can_have_data(self, task: Task) -> bool:
        return task.spec.source is not None or isinstance(self._origin(task), Path)

    def fetch(self, group: Group, tasks: Iterable[Task]) -> Path:
        """Downloads those of the tasks that are in this group from its Hub data set."""
        from nanospec.tables.locate import NONRELEVANT

        source = group.spec.data
        assert source
        assert source.hub
        wanted = {task.name: [*task.tables, NONRELEVANT] for task in tasks if task.group is group}
        self._roots.pop(group, None)
        with progress.step(f"Fetching {source.hub}"):
            return fetch_dataset(source.hub, source.revision, wanted)

    def fetch_missing(self, tasks: list[Task]) -> dict[str, str]:
        """Downloads the Hub tables of tasks that have no local copy. Returns the reason for each group that failed."""
        failed = {}
        for group in dict.fromkeys(task.group for task in tasks if task.group.on_hub):
            folders = (
                self.data_folder and self.data_folder / group.name,
                group.spec.data and group.spec.data.path and group.folder / group.spec.data.path,
            )
            try:
                if not any(folder and folder.is_dir() for folder in folders):
                    self.fetch(group, tasks)
            except NanospecError as error:
                failed[group.name] = str(error)
        return failed

    def each(
        self,
        job: Callable[[LoadedTask], Outcome],
        report: Report,
        description: str,
        jobs: int = 1,
        scheduler: str | None = None,
        only: Iterable[Task] | None = None,
        instead: Callable[[LoadedTask], Outcome] | None = None,
        builds: bool = False,
    ) -> dict[Task, Outcome]:
        """Each task's outcome; its findings go to `report`. After a crash, `instead` or the job runs with no data.

        Workers get the tasks that have data, and if the job `builds`, those that have a source.
        """
        origins = {task: self._origin(task) for task in (self.tasks if only is None else only)}
        calls = {task: partial(_run, job, task, origin, self.options) for task, origin in origins.items()}
        heavy = {
            task: call
            for task, call in calls.items()
            if isinstance(origins[task], Path) or (builds and task.spec.source)
        }
        done = dict(zip(heavy, run_all(list(heavy.values()), description, jobs=jobs, scheduler=scheduler), strict=True))
        outcomes = {}
        for task, call in calls.items():
            ran = done[task] if task in done else call()
            if isinstance(ran, Failure):
                report.problem = report.problem or f"{task.id} could not be finished: {ran.reason}"
                ran = _run(instead or job, task, ran.reason, self.options)
            outcomes[task] = ran[0]
            report.include(ran[1])
        return outcomes

    def conclude(self, report: Report) -> None:
        """Adds the findings that can be known only after every check has run."""
        whole: list[Owner] = [group for group in self.specs.whole_groups if group.whole]
        whole += [collection for collection in self.specs.collections if collection.whole]
        report.findings = capped([*report.findings, *stale_waivers([*self.tasks, *whole], report)])
        report.findings += self.data_findings(report.strict)

    def data_findings(self, strict: bool = False) -> list[Finding]:
        """Folders that were named for data, and gave none."""
        findings, folder = [], self.data_folder
        given = {group for group in self.groups if folder and (folder / group.name).is_dir()}
        if folder and self.groups and not given:
            message = f"{folder} holds none of the selected groups, so none of its tables was read"
            remedy = f"name the folder that holds {some_of([f'{group.name}/' for group in self.groups])}, spelled so"
            severity: Severity = "error" if strict else "warning"
            findings.append(Finding("unused-data-folder", message, Location(folder), remedy, severity))
        for group in (group for group in self.groups if group.tasks and group not in given):
            if (local := group.local_folder) and not local.is_dir():
                message = f"{local} does not exist, so the figures of {group.name} are not checked against its data"
                remedy = (
                    "restore the folder, or correct `data.path`; tasks with a `source` come back with `nanospec sync`"
                )
                findings.append(
                    Finding("absent-data", message, group.document.locate("data", "path"), remedy, "warning")
                )
        return findings


def _run(
    job: Callable[[LoadedTask], Outcome], task: Task, origin: Path | str, options: RunOptions
) -> tuple[Outcome, Report]:
    loaded = LoadedTask(task, origin, options)
    return job(loaded), loaded.report
