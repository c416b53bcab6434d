"""The range of scores that different orders of tied documents give, for a subset and for its hybrids."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial

from nanospec.core.errors import UnavailableError
from nanospec.pipeline.loaded_task import LoadedTask
from nanospec.scoring.comparison import Span, range_of
from nanospec.scoring.metrics import Lists, with_safeguard
from nanospec.scoring.ranking import Ranking
from nanospec.scoring.ties import OpenOrders
from nanospec.spec.recipes import Bm25sRecipe, DenseRecipe
from nanospec.spec.tasks import Subset, fused_from


def leaves_ties_open(subset: Subset) -> bool:
    return isinstance(subset.recipe, Bm25sRecipe) and subset.recipe.ties == "bm25s"


def orders_of(loaded: LoadedTask, name: str, ranking: Ranking) -> OpenOrders:
    task, declared = loaded.task, loaded.task.subset_specs[name]
    short_lists = declared.depth is None or bool(declared.short_lists)
    return OpenOrders(
        ranking.ties, loaded.data.corpus, task.subsets[name].depth, short_lists, task.exclude_self_matches
    )


def _extremes(loaded: LoadedTask, name: str, ranking: Ranking) -> list[Lists]:
    subset, positives = loaded.task.subsets[name], loaded.data.positives
    both = [orders_of(loaded, name, ranking).extreme(positives, best=best) for best in (False, True)]
    return [ranking.lists, *(with_safeguard(lists, positives, subset) if subset.safeguard else lists for lists in both)]


def span_of(loaded: LoadedTask, name: str, ranking: Ranking) -> Span:
    """Each figure's least and greatest, over the orders of a ranking's ties."""
    return range_of([loaded.measure(name, lists) for lists in _extremes(loaded, name, ranking)])


def lists_elsewhere(loaded: LoadedTask, name: str) -> list[Lists]:
    """This machine's lists, followed by the extremes that another machine could give. Empty if those are unknown.

    For BM25 and a dense model they are the true extremes. A hybrid of a dense model is fused with its positives first,
    then last, and then with each tie reversed.
    """
    subsets, positives = loaded.task.subsets, loaded.data.positives
    behind = (each for each in {name} | fused_from(subsets, name) if isinstance(subsets[each].recipe, DenseRecipe))
    dense = {each: orders_of(loaded, each, loaded.ranking(each)) for each in behind if loaded.ranking(each).ties}
    if name in dense or leaves_ties_open(subsets[name]):
        return _extremes(loaded, name, loaded.ranking(name))
    orders: list[Callable[[OpenOrders], dict[str, list[str]]]] = [OpenOrders.reversed]
    orders += [partial(OpenOrders.extreme, positives=positives, best=best) for best in (False, True)]
    fused = (fused_with(loaded, name, {each: order(own) for each, own in dense.items()}) for order in orders)
    return [each.lists for each in (loaded.ranking(name), *fused)] if dense else []


def span_elsewhere(loaded: LoadedTask, name: str) -> Span | None:
    possible = lists_elsewhere(loaded, name)
    return range_of([loaded.measure(name, lists) for lists in possible]) if possible else None


def departures(loaded: LoadedTask, name: str) -> list[str] | None:
    """The queries whose stored list does not follow the rerun's scores.

    None if there are no stored lists, or only lists that `build` made, since those do not show which order of ties gave
    the declared figures.
    """
    orders = orders_of(loaded, name, loaded.ranking(name))
    try:
        return orders.departures(loaded.stored(name).stored.lists) if loaded.stored(name).is_shared else None
    except UnavailableError:
        return None


def open_sources(loaded: LoadedTask, name: str) -> list[str]:
    """The subsets behind a hybrid whose lists another processor may order otherwise."""
    subsets = loaded.task.subsets
    sources = (source for source in sorted(fused_from(subsets, name)) if leaves_ties_open(subsets[source]))
    return [source for source in sources if orders_of(loaded, source, loaded.ranking(source)).differ]


def fused_with(loaded: LoadedTask, name: str, given: Mapping[str, dict[str, list[str]]]) -> Ranking:
    """A subset's lists, with those of the `given` subsets in place of fresh ones."""
    subset = loaded.task.subsets[name]
    if name in given:
        return Ranking(given[name])
    if not subset.sources:
        return loaded.ranking(name)
    return loaded.runner.build(subset, [fused_with(loaded, each, given) for each in subset.sources])
