"""Loaded tasks, groups and collections, with each task's inherited settings worked out."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property
from graphlib import TopologicalSorter
from pathlib import Path
from typing import TypeAlias

from nanospec.core.findings import Finding, Location
from nanospec.core.languages import primary_language
from nanospec.core.wording import command_line
from nanospec.spec.cut import Correction
from nanospec.spec.lock import LOCK_SUFFIX, MAX_LOCK_BYTES, NO_LOCK, Lock
from nanospec.spec.models import CollectionSpec, GroupSpec, Recall, SubsetSpec, TaskSpec, Waiver
from nanospec.spec.recipes import Bm25sRecipe, PyseriniRecipe, Recipe, RrfRecipe
from nanospec.spec.source_inputs import source_digest
from nanospec.spec.yaml.document import Document, read_text

DEFAULT_DEPTH = 500
SPEC_SUFFIXES = (".yaml", ".yml")
CORE_TABLES = ("corpus", "queries", "qrels")


@dataclass(frozen=True)
class Subset:
    """A subset with its defaults filled in. `fills_depth`: every list holds min(depth, documents) ids."""

    name: str
    label: str | None
    table: str
    depth: int
    fills_depth: bool
    safeguard: bool
    safeguard_seed: int
    recipe: Recipe | None

    @property
    def sources(self) -> list[str]:
        """The subsets that this one is fused from."""
        return self.recipe.of if isinstance(self.recipe, RrfRecipe) else []


def resolve_subsets(specs: Mapping[str, SubsetSpec]) -> dict[str, Subset]:
    return {
        name: Subset(
            name=name,
            label=spec.label,
            table=spec.table or name,
            depth=spec.depth or DEFAULT_DEPTH,
            fills_depth=_fills_depth(name, specs, frozenset()),
            safeguard=bool(spec.safeguard),
            safeguard_seed=spec.safeguard_seed or 0,
            recipe=spec.recipe,
        )
        for name, spec in specs.items()
    }


def fused_from(subsets: Mapping[str, Subset], name: str) -> set[str]:
    """The subsets that one is fused from, directly or indirectly. It includes itself only if there is a cycle."""
    reached, waiting = set(), list(subsets[name].sources)
    while waiting:
        source = waiting.pop()
        if source in subsets and source not in reached:
            reached.add(source)
            waiting += subsets[source].sources
    return reached


def sources_first(subsets: Mapping[str, Subset], names: Iterable[str]) -> list[str]:
    """The named subsets, each after those that it is fused from."""
    needed = {each for name in names for each in {name} | fused_from(subsets, name)}
    graph = {name: subset.sources for name, subset in subsets.items() if name in needed}
    return list(TopologicalSorter(graph).static_order())


def _fills_depth(name: str, specs: Mapping[str, SubsetSpec], visited: frozenset[str]) -> bool:
    spec = specs.get(name)
    if spec is None or spec.depth is None or name in visited:
        return False
    if spec.short_lists is not None:
        return not spec.short_lists
    if isinstance(spec.recipe, RrfRecipe):
        return any(
            _fills_depth(source, specs, visited | {name}) and (specs[source].depth or 0) >= spec.depth
            for source in spec.recipe.of
        )
    return spec.recipe.padded if isinstance(spec.recipe, Bm25sRecipe) else not isinstance(spec.recipe, PyseriniRecipe)


@dataclass(eq=False)
class Group:
    """`tasks` has every task that loaded, whether selected or not. `faults` has the findings in its task files."""

    spec: GroupSpec
    document: Document
    tasks: list[Task] = field(default_factory=list, repr=False)
    faults: list[Finding] = field(default_factory=list)

    @property
    def whole(self) -> bool:
        return not self.faults

    @property
    def name(self) -> str:
        return self.spec.name

    @property
    def on_hub(self) -> bool:
        return bool(self.spec.data and self.spec.data.hub)

    @property
    def local_folder(self) -> Path | None:
        """Where the tables must be, if the group has no Hub copy to fall back on."""
        data = self.spec.data
        return self.folder / data.path if data and data.path and not data.hub else None

    @property
    def folder(self) -> Path:
        return self.document.path.parent

    @cached_property
    def subsets(self) -> dict[str, Subset]:
        return resolve_subsets(self.spec.subsets)

    def with_tasks(self, tasks: Iterable[Task]) -> Group:
        """A copy of the group, with copies of these tasks that inherit from it."""
        group = replace(self, tasks=[])
        group.tasks += (replace(task, group=group) for task in tasks)
        return group


@dataclass(eq=False, frozen=True)
class Task:
    """A task with its group and lock. If the lock cannot be read, it is empty and `lock_faults` says why."""

    spec: TaskSpec
    document: Document
    group: Group
    lock: Lock = NO_LOCK
    lock_faults: tuple[Finding, ...] = ()

    @property
    def name(self) -> str:
        return self.spec.name

    @property
    def id(self) -> str:
        return f"{self.group.name}/{self.name}"

    @property
    def language(self) -> str:
        return self.spec.language or self.group.spec.language

    @property
    def languages(self) -> list[str]:
        """The queries' language, followed by the documents' if it differs."""
        return list(dict.fromkeys([self.language, self.spec.document_language or self.language]))

    @cached_property
    def inputs(self) -> str | None:
        """The digest of its `source`, which also names its tables in the cache."""
        return source_digest(self.spec.source, self.name) if self.spec.source else None

    @property
    def source_has_changed(self) -> bool:
        built = self.lock.built
        return bool(built and built.inputs and self.spec.source and built.inputs != self.inputs)

    @property
    def corrections(self) -> list[Correction]:
        return self.spec.source.corrections if self.spec.source else []

    @property
    def dropped_queries(self) -> set[str]:
        return {each.drop_query for each in self.corrections if each.drop_query}

    @property
    def dropped_documents(self) -> set[str]:
        return {each.drop_document for each in self.corrections if each.drop_document}

    @property
    def edited_after_cut(self) -> list[str]:
        """The tables that changed after the cut. A Hub task's tables have other ids, so they cannot be compared."""
        tables, built = self.lock.tables, self.lock.built
        if not (tables and built) or (self.group.on_hub and self.spec.source):
            return []
        return [table for table, as_cut in built.hashes.items() if tables.hashes.get(table, as_cut) != as_cut]

    @property
    def lock_path(self) -> Path:
        return self.group.folder / f"{self.name}{LOCK_SUFFIX}"

    @property
    def recall(self) -> Recall:
        return self.spec.recall or self.group.spec.recall

    @property
    def exclude_self_matches(self) -> bool:
        own = self.spec.exclude_self_matches
        return self.group.spec.exclude_self_matches if own is None else own

    @cached_property
    def subset_specs(self) -> dict[str, SubsetSpec]:
        """The group's subsets with this task's overrides applied."""
        merged = dict(self.group.spec.subsets)
        for name, own in self.spec.subsets.items():
            overrides = {key: value for key, value in own if value is not None}
            merged[name] = merged[name].model_copy(update=overrides) if name in merged else own
        return merged

    @cached_property
    def subsets(self) -> dict[str, Subset]:
        return resolve_subsets(self.subset_specs) if self.spec.subsets else self.group.subsets

    @property
    def tables(self) -> list[str]:
        """The corpus, queries and qrels, then each subset's table."""
        return [*CORE_TABLES, *(subset.table for subset in self.subsets.values())]

    @property
    def inherited_tokens(self) -> dict[str, Bm25sRecipe | PyseriniRecipe]:
        """The group's recipes that name a tokenizer, if the task uses them in another language."""
        if primary_language(self.language) == primary_language(self.group.spec.language):
            return {}
        return {
            name: recipe
            for name, subset in self.group.subsets.items()
            if isinstance(recipe := subset.recipe, Bm25sRecipe | PyseriniRecipe)
            and recipe.tokenizer
            and not (name in self.spec.subsets and self.spec.subsets[name].recipe)
        }

    def chosen(self, names: Sequence[str], bm25_only: bool) -> list[str]:
        """The named subsets, or all if `names` is empty. `bm25_only` keeps only those with a BM25 recipe."""
        return [
            name
            for name, subset in self.subsets.items()
            if (not names or name in names)
            and (not bm25_only or isinstance(subset.recipe, Bm25sRecipe | PyseriniRecipe))
        ]

    def tolerance(self, subset: str) -> Decimal | None:
        """A subset's tolerance. A hybrid that declares none takes the widest of its sources'."""
        own = self.subsets[subset].recipe
        if own and own.tolerance is not None:
            return own.tolerance
        recipes = (self.subsets[name].recipe for name in fused_from(self.subsets, subset))
        return max((recipe.tolerance for recipe in recipes if recipe and recipe.tolerance), default=None)

    def maker_of(self, subset: str) -> str:
        """The subset whose recipe fills this one's table: of several that share a table, the first with a recipe."""
        table = self.subsets[subset].table
        return next((name for name, each in self.subsets.items() if each.table == table and each.recipe), subset)

    def scores(self, subset: str) -> dict[str, Decimal]:
        """The scores declared for a subset, by metric; empty without a profile."""
        profile = self.spec.profiles.get(subset)
        return profile.scores() if profile else {}

    @property
    def mismatch_help(self) -> str:
        return f"if the data is right, run `{command_line('sync', self.document.path)}`"

    def locate_figure(self, subset: str, key: str) -> Location:
        return self.document.locate("profiles", subset, key)

    def locate_in_lock(self, *keys: str) -> Location:
        """Finds a key in the lock, which is parsed as YAML. If there is no lock file yet, it looks in the spec."""
        if not self.lock_path.is_file():
            return self.document.locate(*keys[-2:])
        return Document(self.lock_path, read_text(self.lock_path, MAX_LOCK_BYTES)).locate(*keys)

    def locate_setting(self, subset: str, key: str, *rest: str | int) -> Location:
        """The place of a subset's setting: in the task's file if it overrides it, else in the group's."""
        own = self.spec.subsets.get(subset)
        is_own = own is not None and (getattr(own, key) is not None or subset not in self.group.spec.subsets)
        return (self.document if is_own else self.group.document).locate("subsets", subset, key, *rest)


@dataclass(eq=False)
class Collection:
    """`groups` are the members that were loaded."""

    spec: CollectionSpec
    document: Document
    groups: list[Group] = field(default_factory=list)
    subsets: dict[str, Subset] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.spec.name

    @property
    def whole(self) -> bool:
        return {group.name for group in self.groups if group.whole} == set(self.spec.groups)

    @cached_property
    def tasks(self) -> list[Task]:
        return [task for group in self.groups for task in group.tasks if self.takes(group.name, task.name)]

    def takes(self, group: str, task: str) -> bool:
        return task not in self.spec.exclude and f"{group}/{task}" not in self.spec.exclude

    def among(self, groups: Iterable[Group]) -> Collection:
        """A copy of the collection, whose `groups` are its members among these."""
        members = [group for group in groups if group.name in self.spec.groups]
        return replace(
            self, groups=members, subsets={key: own for each in members for key, own in each.subsets.items()}
        )


Owner: TypeAlias = Task | Group | Collection


def totals(tasks: Sequence[Task]) -> dict[str, int]:
    counts = [task.spec.counts for task in tasks]
    return {
        "tasks": len(counts),
        "queries": sum(count.queries for count in counts),
        "documents": sum(count.documents for count in counts),
        "positive_qrels": sum(count.positive_qrels for count in counts),
    }


def is_markdown(owner: Owner) -> bool:
    return (owner.group if isinstance(owner, Task) else owner).spec.prose_format == "markdown"


def weighted_score(tasks: list[Task], subset: str, metric: str) -> Decimal | None:
    """The mean of the tasks' declared scores, weighted by queries; None unless every task declares one."""
    scores = [task.scores(subset).get(metric) for task in tasks]
    queries = [task.spec.counts.queries for task in tasks]
    if None in scores or not sum(queries):
        return None
    return Decimal(sum((score or 0) * count for score, count in zip(scores, queries, strict=True))) / sum(queries)


def waivers_of(task: Task) -> list[Waiver]:
    return task.spec.waivers + task.group.spec.waivers
