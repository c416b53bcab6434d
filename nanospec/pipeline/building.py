"""The steps of `build`: a task's tables from its source, its lists, and the figures that its spec lacks."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from nanospec.core.errors import InputError, NanospecError, UnavailableError
from nanospec.core.findings import Finding
from nanospec.core.report import Report, Result
from nanospec.core.staging import staging
from nanospec.pipeline.built_tables import differences, is_outdated, sound, stage_tables, to_replace
from nanospec.pipeline.loaded_task import LoadedTask, RunOptions
from nanospec.pipeline.open_orders import mark_of
from nanospec.pipeline.own_recipes import BM25, default_subsets, fit_to_language, pin_models, subset_changes
from nanospec.pipeline.updates import additions, applied, corrections, cut_changes, is_skeleton
from nanospec.pipeline.validation import check_against_data
from nanospec.sources.access import Access, NotAtHandError
from nanospec.sources.reading import FromSource, SourceReader
from nanospec.spec.tasks import CORE_TABLES, Group, Task, sources_first
from nanospec.spec.yaml.document import KeyPath
from nanospec.spec.yaml.editing import Edit
from nanospec.tables.locate import find_table
from nanospec.tables.measure import measure_counts
from nanospec.tables.roots import build_root, is_in_cache
from nanospec.tables.writer import write_lists
from nanospec.validators.registry import group_rules, task_rules
from nanospec.validators.waivers import apply_waivers


@dataclass(frozen=True)
class BuiltTask:
    """`root` holds the task's tables. `dropped` is what was left out of its source, by reason."""

    task: str
    root: Path
    dropped: dict[str, int]


@dataclass
class BuildReport(Report):
    """`tasks` counts those that have a source. `written` are tables and lists; `edits` are those of specs."""

    built: list[BuiltTask] = field(default_factory=list)
    written: list[Path] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)

    def to_dict(self) -> dict[str, object]:
        return super().to_dict() | {
            "built": [vars(each) | {"root": each.root.as_posix()} for each in self.built],
            "written": [path.as_posix() for path in self.written],
            "edits": [{"file": edit.path.as_posix(), "diff": edit.diff} for edit in self.edits],
        }


@dataclass
class Building:
    """With no `subsets`, all are built."""

    access: Access
    subsets: Sequence[str]
    bm25_only: bool
    overwrite: bool
    options: RunOptions
    report: BuildReport

    def attempt(self, task: Task, step: Callable[[], None]) -> None:
        """A task that fails does not stop the others."""
        try:
            step()
        except InputError as error:
            reason = "its source has errors; see the findings"
            self.report.include(
                Report(error.attributed(task.id), [Result(task.id, None, "data", "not_run", reason=reason)])
            )
        except NanospecError as error:
            self._fail(task, None, error)

    def build_task(self, task: Task) -> None:
        reader = self._reader(task)
        made = reader.read()
        of_source = sound(task, made, self.options).report
        pins = self._pin(task, reader)
        root = self._write_tables(task, made)
        self.report.built.append(BuiltTask(task.id, root, made.record.dropped))

        own = self._choose_recipes(task)
        loaded = LoadedTask(task, root, self.options)
        names = [name for name in self._selected(task) if self._write_lists(loaded, name)]
        made_now = [name for name in names if loaded.has_ranked(name)]
        revisions, of_group = pin_models(loaded, made_now)
        self._write_spec(loaded, names, pins | subset_changes(loaded, own) | revisions)
        self._save(of_group)

        # The spec is judged as it now reads. Warnings about the rows have been given at their place in the source.
        judged = LoadedTask(task, root, self.options)
        results = check_against_data(judged, names)
        judged.note(task_rules.only("tokens-of-another-language").run(task.id, task))
        findings = [each for each in judged.report.findings if each not in judged.check_tables().findings]
        self.report.include(Report.of(of_source, loaded.report, Report(findings, results, judged.report.waived)))

    def check_task(self, loaded: LoadedTask) -> None:
        task = loaded.task
        given = self._reader(task).read().data
        try:
            findings, measured = list(differences(task, loaded.data, given)), measure_counts(loaded.data)
        except UnavailableError as error:
            place, measured = task.document.locate("source"), {}
            findings = [
                Finding("differs-from-source", f"{task.id}: {error}", place, "run `nanospec build`", task=task.id)
            ]
        result = Result(task.id, None, "source", "mismatch" if findings else "match", measured={**measured})
        self.report.include(Report.of(loaded.report, Report(findings, [result])))

    def check_group(self, group: Group) -> None:
        if group.whole and not any(map(is_skeleton, group.tasks)):
            self.report.include(apply_waivers(group, group_rules.run(None, group)))

    def _reader(self, task: Task) -> SourceReader:
        assert task.spec.source
        locate = partial(task.document.locate, "source")
        return SourceReader(task.spec.source, task.name, task.group.folder, self.access, locate)

    def _pin(self, task: Task, reader: SourceReader) -> dict[KeyPath, object]:
        pinned = reader.pinned()
        task.become(task.spec.model_copy(update={"source": pinned}))
        return {
            ("source", "files", name, key): value
            for name, file in pinned.files.items()
            for key, value in file.model_dump(include={"revision", "sha256"}, exclude_none=True).items()
        }

    def _write_tables(self, task: Task, made: FromSource) -> Path:
        root = build_root(task)
        for table in () if is_in_cache(root) else (*task.tables, BM25):
            place = task.group.document.locate("data", "path")
            self.access.require_inside(root / table / f"{task.name}.parquet", task.group.folder, place)
        replaced = to_replace(task, made, root, self.overwrite)
        if replaced is not None:
            with staging(root) as stage:
                stage.remove(replaced)
                stage_tables(made, root, task, stage)
            self.report.written += stage.targets
        return root

    def _choose_recipes(self, task: Task) -> list[str]:
        """A new task with no subset at all gets BM25, as in `new`."""
        if task.subsets or not is_skeleton(task):
            return fit_to_language(task, self._selected(task))
        task.become(task.spec.model_copy(update={"subsets": default_subsets(task.language, None)}))
        return list(task.subsets)

    def _selected(self, task: Task) -> list[str]:
        return sources_first(task.subsets, task.chosen(self.subsets, self.bm25_only))

    def _write_lists(self, loaded: LoadedTask, name: str) -> bool:
        """Whether the subset has lists afterwards. Those of others, and those that are current, stay."""
        task, data, subset = loaded.task, loaded.data, loaded.task.subsets[name]
        path, files = data.root / subset.table / f"{task.name}.parquet", find_table(data.root, subset.table, task.name)
        if files and (path in self.report.written or not is_outdated(loaded, name, self.overwrite)):
            return True
        if subset.recipe is None:
            self.report.results.append(Result(task.id, name, "lists", "not_run", reason="it has no recipe; add one"))
            return False
        try:
            with staging(data.root) as stage:
                stage.remove(files)
                write_lists(stage.path_for(path), loaded.ranking(name).lists, mark_of(loaded, name))
        except NanospecError as error:
            self._fail(task, name, error)
            return False
        self.report.written.append(path)
        return True

    def _write_spec(self, loaded: LoadedTask, names: list[str], settings: dict[KeyPath, object]) -> None:
        """Where a declared figure is wrong the source may be, so only the counts that a spec must have are added."""
        task, data = loaded.task, loaded.data
        subsets = []
        for name in names:
            with contextlib.suppress(UnavailableError):
                subsets.append(loaded.stored(name))
        changes = additions(task, data, subsets, True) | cut_changes(task, data)
        if any(path[0] != "hashes" or path[1] in CORE_TABLES for path in corrections(task, data, subsets)):
            changes = {path: value for path, value in changes.items() if path[0] == "counts"}
        self._save(applied(task, settings | changes))

    def _save(self, edit: Edit) -> None:
        if edit.changed:
            edit.write()
            self.report.edits.append(edit)

    def _fail(self, task: Task, subset: str | None, error: NanospecError) -> None:
        self.report.results.append(Result(task.id, subset, "lists" if subset else "data", "not_run", reason=str(error)))
        subject = f"`{subset}` of {task.id}" if subset else task.id
        if not (self.access.offline and isinstance(error, NotAtHandError)):
            self.report.problem = self.report.problem or f"{subject} could not be built: {error}"
