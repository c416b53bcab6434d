"""Reads from a task's lock the pool that chose its documents, if it is still up to date."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Final

from nanospec.spec.digests import list_settings
from nanospec.spec.lock import PooledSubset
from nanospec.spec.source_inputs import cut_digest
from nanospec.spec.tasks import Task

_MODEL_HASH: Final = "model_hash"
_NOT_OF_THE_RANKING: Final = "depth", "safeguard", "safeguard_seed", "padded", "ties"


def locked_pool(task: Task) -> list[str] | None:
    """The documents that were pooled, until the source's files, mappings or cut change."""
    built, source = task.lock.built, task.spec.source
    if not (built and source) or (built.uncorrected or built.inputs) != cut_digest(source, task.name):
        return None
    return built.pooled


def pooled_subsets(task: Task) -> list[str]:
    """The names of the subsets that chose the task's documents. Without a `source`, they come from the lock."""
    source, whole = task.spec.source, task.lock.whole_source
    if not source:
        return [*whole.subsets] if whole else []
    return [*dict.fromkeys(source.limits.pool or ())] if source.limits and locked_pool(task) is not None else []


def pool_settings(task: Task, subset: str, models: Mapping[str, str]) -> dict[str, Any]:
    """The settings that decide how a subset ranks the whole source. `models` has the hashes of model folders."""
    settings = list_settings(task, subset) | ({_MODEL_HASH: models[subset]} if subset in models else {})
    return {key: value for key, value in settings.items() if key not in _NOT_OF_THE_RANKING}


def recipe_in(pooled: PooledSubset) -> dict[str, Any]:
    """A pooled subset's recorded settings, without those that are not keys of a recipe."""
    return {key: value for key, value in pooled.settings.items() if key not in (_MODEL_HASH, "exclude_self_matches")}


def has_same_recipe(task: Task, subset: str, pooled: PooledSubset) -> bool:
    """Whether a subset still ranks as it did when it pooled."""
    inputs = task.lock.subset(subset).inputs
    return subset in task.subsets and pooled.settings == pool_settings(task, subset, inputs.models if inputs else {})


def whole_source_scores(task: Task) -> dict[str, float]:
    """Each pooled subset's nDCG@10 for the task's queries on the uncut corpus, unless its recipe has changed since.

    A quantized subset has none: it pools by its float embeddings, which score differently.
    """
    whole = None if task.source_has_changed or task.edited_after_cut else task.lock.whole_source
    return {
        name: pooled.ndcg
        for name, pooled in (whole.subsets.items() if whole else ())
        if has_same_recipe(task, name, pooled) and not pooled.settings.get("quantize")
    }
