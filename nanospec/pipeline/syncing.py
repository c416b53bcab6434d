"""The steps of `sync`: measure a task, build the lists that it lacks, and write the figures into its spec."""

from __future__ import annotations

import logging
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from nanospec.core.errors import NanospecError, UnavailableError
from nanospec.core.findings import Finding
from nanospec.core.report import Report
from nanospec.core.staging import staging
from nanospec.core.wording import some_of
from nanospec.pipeline.built_tables import is_outdated
from nanospec.pipeline.loaded_task import LoadedTask
from nanospec.pipeline.open_orders import mark_of
from nanospec.pipeline.own_recipes import fit_to_language, pin_models, subset_changes
from nanospec.pipeline.updates import additions, applied, corrections, cut_changes, group_changes, is_skeleton
from nanospec.spec.tasks import Group, Subset, Task, sources_first
from nanospec.spec.yaml.document import KeyPath
from nanospec.spec.yaml.editing import Edit, edit_spec
from nanospec.tables.dataset import StoredLists
from nanospec.tables.hub import fetched_root
from nanospec.tables.locate import find_table
from nanospec.tables.writer import write_lists
from nanospec.validators.lists import StoredSubset
from nanospec.validators.registry import list_recipe_rules, list_rules

_KEPT = "lists with no mark of their recipe were kept; if a recipe has changed, build them again with --overwrite"


@dataclass(frozen=True)
class NotSynced:
    """A task (`<group>/<task>`), one of its subsets, or a group, whose figures were left unchecked."""

    name: str
    subset: str | None
    reason: str


@dataclass
class SyncReport(Report):
    """`synced` names the tasks that were measured. In a dry run, `edits` and `built` are not written."""

    synced: list[str] = field(default_factory=list)
    not_synced: list[NotSynced] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)
    built: list[Path] = field(default_factory=list)

    def to_dict(self) -> dict[str, object]:
        return super().to_dict() | {
            "synced": self.synced,
            "not_synced": [vars(each) for each in self.not_synced],
            "edits": [{"file": edit.path.as_posix(), "diff": edit.diff} for edit in self.edits],
            "built": [path.as_posix() for path in self.built],
        }


@dataclass
class Syncing:
    build: bool
    complete: bool
    dry_run: bool
    overwrite: bool
    report: SyncReport

    def sync_task(self, loaded: LoadedTask) -> None:
        """Afterwards the task is as the new text reads, so that its group sums the new figures."""
        task = loaded.task
        before = task.spec, task.document
        try:
            loaded.check_tables()
            _refuse_errors(loaded)
            data = loaded.scorable
            tables = {name: task.subsets[name].table for name in task.inherited_tokens if self.build}
            fitted = fit_to_language(
                task, [name for name in tables if not find_table(data.root, tables[name], task.name)]
            )
            subsets, built = self._lists_of(loaded)
            changes = corrections(task, data, subsets) | additions(task, data, subsets, self.complete)
            loaded.note(_older_lists(task, changes, [each.subset.name for each in subsets if each.stored not in built]))
            revisions, of_group = pin_models(loaded, [each.subset.name for each in subsets if each.stored in built])
            changes = subset_changes(loaded, fitted) | revisions | changes | cut_changes(task, data)
            self._save(applied(task, changes), built)
            self._save(of_group, [])
        except NanospecError as error:
            task.become(*before)
            if isinstance(error, UnavailableError):
                self._leave(task.id, None, str(error))
            else:
                self._fail(task.id, None, error)
        else:
            self.report.synced.append(task.id)
        self.report.include(loaded.report)

    def sync_group(self, group: Group) -> None:
        if not (group.spec.totals or group.spec.profiles):
            return
        if not group.whole:
            self._leave(group.name, None, "a task file of the group has errors; `nanospec validate` shows them")
        elif skeletons := [task.name for task in group.tasks if is_skeleton(task)]:
            self._leave(group.name, None, f"the group's figures need the counts of {some_of(skeletons)}")
        else:
            try:
                self._save(edit_spec(group.document, group_changes(group)), [])
            except NanospecError as error:
                self._fail(group.name, None, error)

    def _lists_of(self, loaded: LoadedTask) -> tuple[list[StoredSubset], list[StoredLists]]:
        """The subsets with sound lists, and the lists that were built now."""
        task, missing, built = loaded.task, {}, {}
        for name in sources_first(task.subsets, task.subsets):
            try:
                if self.build and is_outdated(loaded, name, self.overwrite):
                    raise UnavailableError("its lists are out of date")
                loaded.check_lists(name, list_rules, list_recipe_rules)
                if self.build and task.subsets[name].recipe and not loaded.stored(name).stored.mark:
                    logging.getLogger("nanospec").warning(_KEPT)
            except UnavailableError as error:
                missing[name] = str(error)
        _refuse_errors(loaded)
        for name, subset in [(name, task.subsets[name]) for name in missing]:
            if subset.recipe is None:
                self._leave(task.id, name, "it has no stored lists and no recipe; add one or the other")
            elif not self.build:
                self._leave(task.id, name, missing[name])
            else:
                try:
                    if subset.table not in built:
                        if unbuilt := [source for source in subset.sources if source in missing]:
                            raise UnavailableError(
                                f"it needs the stored lists of `{unbuilt[0]}`: {missing[unbuilt[0]]}"
                            )
                        built[subset.table] = loaded.adopt(
                            name, _file_for(loaded, subset), mark_of(loaded, name)
                        ).stored
                except NanospecError as error:
                    self._fail(task.id, name, error)
                    continue
                loaded.check_lists(name, list_rules)
                _refuse_errors(loaded)
                del missing[name]
        return [loaded.stored(name) for name in task.subsets if name not in missing], list(built.values())

    def _save(self, edit: Edit, built: list[StoredLists]) -> None:
        # Lists go first: if the run ends between the two, the next one measures them.
        for stored in built:
            if not self.dry_run:
                file = stored.files[0]
                with staging(file.parent) as stage:
                    stage.remove(find_table(file.parent.parent, file.parent.name, file.stem))
                    write_lists(stage.path_for(file), stored.lists, stored.mark)
            self.report.built.append(stored.files[0])
        if edit.changed:
            if not self.dry_run:
                edit.write()
            self.report.edits.append(edit)

    def _leave(self, name: str, subset: str | None, reason: str) -> None:
        self.report.not_synced.append(NotSynced(name, subset, reason))

    def _fail(self, name: str, subset: str | None, error: NanospecError) -> None:
        self._leave(name, subset, str(error))
        subject = f"`{subset}` of {name} could not be built" if subset else f"{name} could not be synced"
        self.report.problem = self.report.problem or f"{subject}: {error}"


def _older_lists(task: Task, changes: Collection[KeyPath], kept: list[str]) -> list[Finding]:
    """Lists that stayed while declared figures of the texts moved. Their scores say nothing of the new texts."""
    spec = task.spec
    moved: list[str] = [
        table for table in ("corpus", "queries") if table in spec.hashes and ("hashes", table) in changes
    ]
    moved += [key for key, length in spec.mean_chars or () if length is not None and ("mean_chars", key) in changes]
    older = [name for name in kept if name in spec.profiles and task.subsets[name].recipe]
    older = [name for name in older if not (name in spec.hashes and ("hashes", name) in changes)]
    if not (moved and older):
        return []
    message = f"the texts have changed, but the stored lists of {', '.join(older)} may be those of the earlier texts"
    remedy = (
        "`nanospec verify` tells; to rebuild them, run `nanospec sync --build`, with --overwrite unless it made them"
    )
    return [Finding("lists-older-than-texts", message, task.document.locate("profiles"), remedy, "warning", task.id)]


def _refuse_errors(loaded: LoadedTask) -> None:
    if loaded.report.errors:
        raise UnavailableError("its data or lists have errors; mend them, or waive those that are known")


def _file_for(loaded: LoadedTask, subset: Subset) -> Path:
    data, group = loaded.data, loaded.task.group
    source = group.spec.data
    fetched = fetched_root(source.hub, source.revision) if source and source.hub else None
    if fetched and fetched.resolve() == data.root.resolve():
        raise UnavailableError(
            f"the data is the Hub's fetched copy, which is never written to; "
            f"copy it with `cp -RL {fetched} DIR/{group.name}`, and pass --data DIR"
        )
    extension = ".jsonl" if data.files["corpus"][0].suffix == ".jsonl" else ".parquet"
    return data.root / subset.table / f"{loaded.task.name}{extension}"
