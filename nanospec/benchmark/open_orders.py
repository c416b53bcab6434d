"""What the open order of bm25s' ties means for a subset, and for the hybrids that are fused from it."""

from __future__ import annotations

from collections.abc import Collection

from nanospec.benchmark.loaded_task import LoadedTask
from nanospec.core.errors import UnavailableError
from nanospec.scoring.metrics import MeasuredProfile, with_safeguard
from nanospec.scoring.ranking import Ranking
from nanospec.scoring.ties import OpenOrders
from nanospec.spec.recipes import Bm25sRecipe
from nanospec.spec.tasks import Subset, fused_from


def leaves_ties_open(subset: Subset) -> bool:
    return isinstance(subset.recipe, Bm25sRecipe) and subset.recipe.ties == "bm25s"


def orders_of(loaded: LoadedTask, name: str, ranking: Ranking) -> OpenOrders:
    task, declared = loaded.task, loaded.task.subset_specs[name]
    short_lists = declared.depth is None or bool(declared.short_lists)
    return OpenOrders(
        ranking.ties, loaded.data.corpus, task.subsets[name].depth, short_lists, task.exclude_self_matches
    )


def extremes(loaded: LoadedTask, name: str, ranking: Ranking) -> list[MeasuredProfile]:
    subset, positives = loaded.task.subsets[name], loaded.data.positives
    both = (orders_of(loaded, name, ranking).extreme(positives, best=best) for best in (False, True))
    return [
        loaded.measure(name, with_safeguard(lists, positives, subset) if subset.safeguard else lists) for lists in both
    ]


def departures(loaded: LoadedTask, name: str) -> list[str] | None:
    """The queries whose stored list is no order of the rerun's scores. None if there are no stored lists."""
    orders = orders_of(loaded, name, loaded.ranking(name))
    try:
        return orders.departures(loaded.stored(name).stored.lists)
    except UnavailableError:
        return None


def open_sources(loaded: LoadedTask, name: str) -> list[str]:
    """The subsets behind a hybrid whose lists another processor may order otherwise."""
    subsets = loaded.task.subsets
    sources = (source for source in sorted(fused_from(subsets, name)) if leaves_ties_open(subsets[source]))
    return [source for source in sources if orders_of(loaded, source, loaded.ranking(source)).differ]


def fused_with_stored(loaded: LoadedTask, name: str, stored: Collection[str]) -> Ranking:
    """A subset's lists, with those of the `stored` subsets in place of fresh ones."""
    subsets = loaded.task.subsets
    if name in stored:
        return Ranking(loaded.stored(name).stored.lists)
    if not subsets[name].sources:
        return loaded.ranking(name)
    return loaded.runner.build(
        subsets[name], [fused_with_stored(loaded, each, stored) for each in subsets[name].sources]
    )
