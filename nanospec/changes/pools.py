"""The gate's check of a pool: one that comes with a change is chosen again from the whole source."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterator
from dataclasses import replace

from pydantic import ValidationError

from nanospec.core.errors import UnavailableError
from nanospec.core.findings import Finding
from nanospec.core.report import Report, Result, Status
from nanospec.core.wording import command_line, counted, listed, quoted, some_of
from nanospec.pipeline.loaded_task import RunOptions
from nanospec.pipeline.pins import source_reader
from nanospec.pipeline.pooling import Pooler, pooling_subsets, scored
from nanospec.sources.access import Access
from nanospec.spec.lock import PooledSubset, WholeSource
from nanospec.spec.models import SubsetSpec
from nanospec.spec.pools import has_same_recipe, locked_pool, pooled_subsets, recipe_in
from nanospec.spec.recipes import Bm25sRecipe, PyseriniRecipe
from nanospec.spec.source_inputs import cut_digest
from nanospec.spec.tasks import Task
from nanospec.validators.waivers import apply_waivers

_Fault = tuple[tuple[str, ...], str, bool]
"""The keys of a value in the lock, what is wrong with it, and whether a model is behind it."""

# On another processor a model's rounding can swap documents whose scores are nearly equal. These are its allowances.
_SWAPPED_RANKS = 2
_SWAPPED_SHARE = 0.01
_NDCG_MARGIN = 0.005


def has_new_pool(old: Task | None, task: Task) -> bool:
    return (locked_pool(task) is not None or bool(pooled_subsets(task))) and (
        old is None or _claims(old) != _claims(task)
    )


def _claims(task: Task) -> object:
    """All that only a run over the source can confirm. The scores follow from the lists, and `check` holds them."""
    whole, source = task.lock.whole_source, task.spec.source
    lists = whole and (whole.documents, {name: (each.settings, each.top) for name, each in whole.subsets.items()})
    return cut_digest(source, task.name) if source else task.lock.built, locked_pool(task), lists


def check_pool(task: Task, access: Access, options: RunOptions) -> Report:
    """Chooses a task's pool again, and compares it with the lock.

    Where a model is behind a difference, the rule can be waived, since another processor may be the cause.
    """
    if not task.spec.source:
        return _unconfirmed(task, "the task has no `source` to pool from")
    pooler = Pooler(_as_pooled(task), pooling_subsets(task), options)
    try:
        made = source_reader(task, access).read(pooler)
    except UnavailableError as error:
        return _unconfirmed(task, str(error.__cause__ or error))
    recipes = {name: pooler.task.subsets[name].recipe for name in pooler.subsets}
    models = {name for name, recipe in recipes.items() if not isinstance(recipe, Bm25sRecipe | PyseriniRecipe)}
    faults = [*_other_documents(locked_pool(task) or [], made.pooled, pooler if models else None)]
    if task.lock.whole_source and pooler.whole_source:
        faults += _other_lists(task.lock.whole_source, scored(pooler.whole_source, task, made.data), models)
    command = command_line("sync", task.document.path, "--overwrite")
    remedy = f"restore the lock; or, to pool anew, delete it and run `{command}`"
    findings = [
        Finding(
            "unconfirmed-record" if varies else "stale-lock", words, task.locate_in_lock(*keys), remedy, task=task.id
        )
        for keys, words, varies in faults
    ]
    found = apply_waivers(task, findings)
    status: Status = "mismatch" if found.errors else "waived" if findings else "match"
    measured, reason = {"pooled": float(len(made.pooled or ()))}, "see the findings" if findings else None
    return Report.of(found, Report(results=[Result(task.id, None, "pool", status, measured=measured, reason=reason)]))


def _unconfirmed(task: Task, cause: str) -> Report:
    message = f"the pool that comes with this change is not confirmed: {cause}"
    remedy = "provide the source and models that pooling needs; or, if a maintainer ran it, waive this rule"
    finding = Finding("unconfirmed-record", message, task.locate_in_lock("whole_source"), remedy, task=task.id)
    unrun = Report(results=[Result(task.id, None, "pool", "not_run", reason=cause)])
    return Report.of(apply_waivers(task, [finding]), unrun)


def _as_pooled(task: Task) -> Task:
    """The task with the settings that pooled, where they were edited afterwards: such an edit keeps the pool."""
    subsets, changes = dict(task.spec.subsets), dict[str, object]()
    for name, pooled in task.lock.whole_source.subsets.items() if task.lock.whole_source else ():
        if not has_same_recipe(task, name, pooled):
            changes["exclude_self_matches"] = bool(pooled.settings.get("exclude_self_matches"))
            with contextlib.suppress(ValidationError):
                subsets[name] = SubsetSpec.model_validate({"recipe": recipe_in(pooled)})
    return replace(task, spec=task.spec.model_copy(update=changes | {"subsets": subsets}))


def _other_documents(locked: list[str], fresh: list[str] | None, varying: Pooler | None) -> Iterator[_Fault]:
    keys = "built", "pooled"
    if fresh is None:
        yield keys, "the lock has pooled documents, but the cut asks for none", False
        return
    added, lacking = {*locked} - {*fresh}, {*fresh} - {*locked}
    are_few = max(len(added), len(lacking)) <= _SWAPPED_SHARE * len(fresh)
    if varying and are_few and added | lacking <= varying.ranked_near_the_end(_SWAPPED_RANKS):
        return
    for ids, words in ((added, "has {} that the pool does not choose"), (lacking, "lacks {} that the pool chooses")):
        if ids:
            named = some_of([*map(quoted, sorted(ids))])
            yield keys, f"the lock {words.format(counted(len(ids), 'document'))}: {named}", bool(varying)


def _other_lists(locked: WholeSource, fresh: WholeSource, models: set[str]) -> Iterator[_Fault]:
    if (locked.documents, locked.subsets.keys()) != (fresh.documents, fresh.subsets.keys()):
        yield ("whole_source",), f"the pool is of {listed(fresh.subsets)}, over {fresh.documents:,} documents", False
        return
    for name, mine in fresh.subsets.items():
        theirs = locked.subsets[name]
        if theirs != mine and not (name in models and _are_near(theirs, mine)):
            words = f"{name} ranks the whole source differently from the lock"
            scores = f"nDCG@10 {mine.ndcg:.4f}, and in the lock {theirs.ndcg:.4f}"
            yield ("whole_source", "subsets", name), f"{words}: {scores}", name in models


def _are_near(locked: PooledSubset, fresh: PooledSubset) -> bool:
    if (locked.settings, locked.top.keys()) != (fresh.settings, fresh.top.keys()):
        return False
    moved = sum(len({*locked.top[query]} ^ {*top}) for query, top in fresh.top.items()) / 2
    allowed = math.ceil(_SWAPPED_SHARE * sum(map(len, fresh.top.values())))
    return moved <= allowed and abs(locked.ndcg - fresh.ndcg) <= _NDCG_MARGIN
