"""A task with its data: each table is read, each list scored, each recipe and each rule run once, on demand."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from nanospec.core.errors import InputError, UnavailableError, UnreadableError
from nanospec.core.findings import Finding
from nanospec.core.report import Report
from nanospec.scoring.comparison import declared_figures, mismatches
from nanospec.scoring.metrics import Lists, MeasuredProfile, measure_profile
from nanospec.scoring.ranking import Ranking
from nanospec.spec.tasks import Task
from nanospec.tables.built import NOT_BUILT, BuiltLists, built_lists, is_in_cache, load_built
from nanospec.tables.dataset import StoredLists, TaskData, load_stored_lists, load_task_data
from nanospec.tables.measure import measure_counts
from nanospec.tables.rows import RankedList
from nanospec.validators.lists import StoredSubset
from nanospec.validators.rankings import ranking_rules
from nanospec.validators.registry import (
    RuleSet,
    data_rules,
    integrity_rules,
    list_figure_rules,
    list_hash_rules,
    list_rules,
)
from nanospec.validators.waivers import apply_waivers

if TYPE_CHECKING:
    from nanospec.baselines.runner import Runner

T = TypeVar("T")

_OR_STORED = "(or, under `verify --fuse-stored`, its stored lists)"
_ALL_LIST_RULES = list_rules, list_figure_rules, list_hash_rules


@dataclass(frozen=True)
class RunOptions:
    """The settings that only the user can give, and a spec cannot.

    `fuse_stored` builds hybrids from stored lists, not fresh ones.
    """

    cache: bool = True
    trust_remote_code: bool = False
    fuse_stored: bool = False


@dataclass(eq=False)
class LoadedTask:
    """A task with its data.

    `origin` is the data root, the tables themselves, or the reason why there are none. What is not at hand raises
    UnavailableError. Every fault met on the way is in `report`, with waivers applied.
    """

    task: Task
    origin: Path | TaskData | str
    options: RunOptions = field(default_factory=RunOptions)
    report: Report = field(default_factory=Report)
    _known: dict[Hashable, Any] = field(default_factory=dict)
    _kept: dict[Hashable, Any] = field(default_factory=dict)

    def with_task(self, task: Task, options: RunOptions | None = None) -> LoadedTask:
        """A copy with other figures or another lock, which shares the loaded data and runs. The recipes must be the
        same."""
        return LoadedTask(task, self.origin, options or self.options, _kept=self._kept)

    @property
    def data(self) -> TaskData:
        if isinstance(origin := self.origin, str):
            raise UnavailableError(origin)
        if isinstance(origin, TaskData):
            return origin
        return self._once("data", partial(self._read, origin))

    @property
    def scorable(self) -> TaskData:
        if not (self.data.positives and self.data.corpus):
            raise UnavailableError("its data holds nothing to score; see the findings")
        return self.data

    def stored(self, name: str) -> StoredSubset:
        data, task, subset = self.scorable, self.task, self.task.subsets[name]

        def read() -> tuple[StoredLists, BuiltLists | None]:
            try:
                lists = load_stored_lists(data.root, subset.table, task.name)
                note = built_lists(task, name, data, lists.hash)
            except (InputError, UnavailableError):
                if not is_in_cache(data.root):
                    raise
                note = None
            if not note and is_in_cache(data.root):
                raise UnavailableError(f"no lists at hand: {NOT_BUILT}")
            return lists, note

        lists = self._once(("table", subset.table), partial(self.keep, ("table", subset.table), read), name)
        return self._once(("stored", name), lambda: StoredSubset(task, data, subset, *lists))

    def ranking(self, name: str) -> Ranking:
        """What the subset's recipe gives now."""

        def build() -> Ranking:
            subset = self.task.subsets[name]
            ranking = self.runner.build(subset, [self._source(source) for source in subset.sources])
            self.note(ranking_rules.run(self.task.id, self.task, self.data, name, ranking))
            return ranking

        return self._once(("ranking", name), build)

    def adopt(self, name: str, file: Path, note: BuiltLists) -> None:
        """Uses the subset's fresh ranking as its stored lists from now on. They are to be written to `file`."""
        rows = [RankedList(*entry, file, row) for row, entry in enumerate(self.ranking(name).lists.items(), 1)]
        table = self.task.subsets[name].table
        self._kept["table", table] = self._known["table", table] = StoredLists((file,), rows), note
        self._known.pop(("stored", name), None)

    def measure(self, name: str, lists: Lists) -> MeasuredProfile:
        return measure_profile(lists, self.data.positives, self.task.subsets[name], self.task.recall)

    @property
    def runner(self) -> Runner:
        from nanospec.baselines.runner import Runner

        return self.keep(
            "runner", lambda: Runner(self.task, self.data, self.options.cache, self.options.trust_remote_code)
        )

    def check_tables(self) -> Report:
        """Checks that the tables are sound, without comparing them with the spec."""
        found = partial(self.keep, integrity_rules, lambda: integrity_rules.run(self.task.id, self.data))
        return self._once(integrity_rules, lambda: self.note(found()))

    def check_data(self) -> Report:
        """Checks that the tables are sound, and compares them with the spec."""
        sound = self.check_tables()
        declared = self._once(data_rules, lambda: self.note(data_rules.run(self.task.id, self.task, self.data)))
        return Report.of(sound, declared)

    def check_lists(self, name: str, *only: RuleSet[[StoredSubset]]) -> Report:
        def run(rules: RuleSet[[StoredSubset]]) -> Report:
            return self.note(rules.run(self.task.id, lists))

        lists = self.stored(name)
        return Report.of(*(self._once((rules, name), partial(run, rules)) for rules in only or _ALL_LIST_RULES))

    def note(self, findings: Iterable[Finding]) -> Report:
        """Add findings to the task's report. Gives that part of it."""
        part = apply_waivers(self.task, findings)
        self.report.include(part)
        return part

    def _read(self, root: Path) -> TaskData:
        """A file that may be meant otherwise than it reads is an error, unless the spec declares what it reads as."""
        read = partial(load_built if is_in_cache(root) else load_task_data, root, self.task.name)
        data, spec, locked = self.keep("data", read), self.task.spec, self.task.lock.hashes
        if data.doubts:
            pinned = [locked[table] == actual for table, actual in data.hashes.items() if table in locked]
            if not (all(pinned) if pinned else not mismatches(declared_figures(spec.counts), measure_counts(data))):
                raise InputError(data.doubts)
            self.note(replace(each, severity="warning", task=self.task.id) for each in data.doubts)
        return data

    def _source(self, name: str) -> Ranking:
        try:
            return Ranking(self.stored(name).stored.lists) if self.options.fuse_stored else self.ranking(name)
        except UnavailableError as error:
            needed = f"the stored lists of `{name}`" if self.options.fuse_stored else f"`{name}` {_OR_STORED}"
            raise UnavailableError(f"it needs {needed}: {error}") from error

    def keep(self, key: Hashable, work: Callable[[], T]) -> T:
        """Caches the result of `work` for as long as these tables are loaded."""
        if key not in self._kept:
            self._kept[key] = work()
        kept: T = self._kept[key]
        return kept

    def _once(self, key: Hashable, work: Callable[[], T], subset: str | None = None) -> T:
        if key not in self._known:
            try:
                self._known[key] = work()
            except InputError as error:
                self.note(error.attributed(self.task.id, subset))
                unread = "the stored lists" if subset else "its data"
                self._known[key] = UnreadableError(f"{unread} cannot be read; see the findings")
            except UnavailableError as error:
                self._known[key] = error
        if isinstance(self._known[key], UnavailableError):
            raise self._known[key]
        known: T = self._known[key]
        return known
