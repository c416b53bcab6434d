"""What a task's lock says of the pool that chose its documents, as far as that still fits its spec."""

from __future__ import annotations

from typing import Any

from nanospec.spec.digests import list_settings
from nanospec.spec.source_inputs import cut_digest
from nanospec.spec.tasks import Task


def locked_pool(task: Task) -> list[str] | None:
    """The documents that were pooled, until the source's files, mappings or cut change."""
    built, source = task.lock.built, task.spec.source
    if not (built and source) or (built.uncorrected or built.inputs) != cut_digest(source, task.name):
        return None
    return built.pooled


def pool_settings(task: Task, subset: str) -> dict[str, Any]:
    """All that decides how a subset ranks the whole source."""
    settings = list_settings(task, subset)
    return {key: value for key, value in settings.items() if key not in ("depth", "safeguard", "safeguard_seed")}


def whole_source_scores(task: Task) -> dict[str, float]:
    """Each pooled subset's nDCG@10 for the task's queries on the uncut corpus, unless its recipe has changed since."""
    whole = None if task.source_has_changed else task.lock.whole_source
    return {
        name: pooled.ndcg
        for name, pooled in (whole.subsets.items() if whole else ())
        if name in task.subsets and pooled.settings == pool_settings(task, name)
    }
