"""Names, subsets, recipes and waivers must refer to things that exist."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from decimal import Decimal

from nanospec.core.wording import choose_from
from nanospec.spec.config import ConfigTask
from nanospec.spec.recipes import PyseriniRecipe
from nanospec.spec.tasks import CORE_TABLES, Collection, Group, Owner, Task, fused_from
from nanospec.validators.recipes import recipe_faults
from nanospec.validators.registry import RULES, Problem, catalogue_rules, setting_rules

RESERVED_TASK_NAMES = ("group", "index")
WIDEST_TOLERANCE = Decimal("0.05")


def _repeats(owners: Iterable[Owner]) -> Iterator[Problem]:
    first: dict[str, Owner] = {}
    for owner in owners:
        earlier = first.setdefault(owner.name.lower(), owner)
        if earlier is not owner:
            message = f"the name `{owner.name}` is taken by {earlier.document.path}"
            yield Problem(message, owner.document.locate("name"), "rename one of them")


@catalogue_rules("duplicate-name", waivable=False)
def duplicate_name(groups: list[Group], collections: list[Collection]) -> Iterator[Problem]:
    """Two groups or collections, or two tasks of a group, have one name. Letter case does not tell names apart,
    because their pages would collide on some file systems."""
    yield from _repeats([*groups, *collections])
    names = {group.name.lower() for group in groups}
    for group in groups:
        yield from _repeats(group.tasks)
        if group.spec.collection and group.spec.collection.lower() in names:
            message = f"the collection `{group.spec.collection}` has the name of a group"
            yield Problem(message, group.document.locate("collection"), "rename the collection")


@setting_rules("reserved-name", waivable=False)
def reserved_name(owner: Task | Group) -> Iterator[Problem]:
    """A task cannot be named `group` or `index`, nor a subset or its table `corpus`, `queries` or `qrels`."""
    if isinstance(owner, Task) and owner.name.lower() in RESERVED_TASK_NAMES:
        yield Problem(f"the task name `{owner.name}` is reserved", owner.document.locate("name"), "rename the task")
    for name, subset in owner.spec.subsets.items():
        if name in CORE_TABLES or subset.table in CORE_TABLES:
            message = f"the subset `{name}` uses the name of one of the task's own tables"
            yield Problem(message, owner.document.locate("subsets", name, key=True), "rename it")


@setting_rules("name-differs-from-file", "warning")
def name_differs_from_file(owner: Task | Group) -> Iterator[Problem]:
    """A task's name differs from its file's, or a group's from its folder's. Data and pages use the name in the
    spec."""
    path = owner.document.path
    kind, expected = ("file", path.stem) if isinstance(owner, Task) else ("folder", path.parent.resolve().name)
    if owner.name != expected:
        message = f"the name is `{owner.name}`, but its {kind} is named `{expected}`"
        yield Problem(message, owner.document.locate("name"), "make the two the same")


@setting_rules("unknown-subset", waivable=False)
def unknown_subset(owner: Task | Group) -> Iterator[Problem]:
    """A profile, a pool, a waiver or a fusion recipe names a subset that is not declared."""
    known = list(owner.subsets)
    if isinstance(owner, Group):
        known = list(dict.fromkeys([*known, *(name for task in owner.tasks for name in task.spec.subsets)]))
    uses: list[tuple[str, tuple[str | int, ...]]] = [(name, ("profiles", name)) for name in owner.spec.profiles]
    # A config has the documents that were pooled, and only the subsets that it runs.
    if isinstance(owner, Task) and not isinstance(owner, ConfigTask):
        pool = owner.spec.source and owner.spec.source.limits and owner.spec.source.limits.pool
        uses += [(name, ("source", "cut", "pool", index)) for index, name in enumerate(pool or ())]
    waivers = enumerate(owner.spec.waivers)
    uses += [(waiver.subset, ("waivers", index, "subset")) for index, waiver in waivers if waiver.subset]
    for name, own in owner.spec.subsets.items():
        sources = owner.subsets[name].sources if own.recipe else []
        uses += [(source, ("subsets", name, "recipe", "of", index)) for index, source in enumerate(sources)]
    for name, path in uses:
        if name not in known:
            remedy = f"remove it here, declare it under `subsets` in group.yaml, or {choose_from(name, known)}"
            yield Problem(f"no subset is named `{name}`", owner.document.locate(*path, key=True), remedy)


@setting_rules("invalid-recipe", waivable=False)
def invalid_recipe(owner: Task | Group) -> Iterator[Problem]:
    """A recipe cannot run as written: it names an unknown tokenizer, stemmer or analyzer, gives two settings that
    exclude each other, or fuses itself. A language that Lucene has no analyzer for is never treated as English."""
    for name, subset in owner.subsets.items():
        own = owner.spec.subsets.get(name)
        declared_here = own is not None and own.recipe is not None
        if subset.recipe and declared_here:
            for key, message, remedy in recipe_faults(subset.recipe, None):
                yield Problem(message, owner.document.locate("subsets", name, "recipe", key), remedy, name)
            if name in fused_from(owner.subsets, name):
                place = owner.document.locate("subsets", name, "recipe", "of")
                yield Problem(f"`{name}` is fused from itself", place, "fuse other subsets", name)
        if isinstance(subset.recipe, PyseriniRecipe) and isinstance(owner, Task):
            for key, message, remedy in {*recipe_faults(subset.recipe, owner.language)} - {
                *recipe_faults(subset.recipe, None)
            }:
                yield Problem(f"{owner.name}: {message}", owner.locate_setting(name, "recipe", key), remedy, name)


@setting_rules("wide-tolerance", "warning")
def wide_tolerance(owner: Task | Group) -> Iterator[Problem]:
    """A recipe's `tolerance` or `pyserini_tolerance` is above 0.05. Good systems differ by less than that, so a rerun
    within such a tolerance proves little."""
    for name, subset in owner.spec.subsets.items():
        for key in ("tolerance", "pyserini_tolerance"):
            if (tolerance := getattr(subset.recipe, key, None) or 0) > WIDEST_TOLERANCE:
                place = owner.document.locate("subsets", name, "recipe", key)
                message = f"{name}: a `{key}` of {tolerance:f} lets wrong scores pass"
                yield Problem(message, place, f"lower it to {WIDEST_TOLERANCE} or less", name)


@setting_rules("invalid-waiver", waivable=False)
def invalid_waiver(owner: Task | Group) -> Iterator[Problem]:
    """A waiver names an unknown rule, or a rule that cannot be waived."""
    for index, waiver in enumerate(owner.spec.waivers):
        if waiver.rule not in RULES:
            remedy = choose_from(waiver.rule, [rule.name for rule in RULES.values() if rule.waivable])
            yield Problem(f"no rule is named `{waiver.rule}`", owner.document.locate("waivers", index, "rule"), remedy)
        elif not RULES[waiver.rule].waivable:
            place = owner.document.locate("waivers", index, "rule")
            yield Problem(f"`{waiver.rule}` cannot be waived", place, "remove the waiver, and fix the fault")
