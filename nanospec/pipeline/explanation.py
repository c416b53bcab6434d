"""Why a profile does not match: the queries that moved, and each cause that can be tested."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import replace

from nanospec.baselines.versions import version_differences
from nanospec.core.errors import UnavailableError
from nanospec.core.report import MovedQuery, Result
from nanospec.core.wording import counted
from nanospec.pipeline.built_lists import model_folders
from nanospec.pipeline.loaded_task import LoadedTask
from nanospec.pipeline.open_orders import orders_of
from nanospec.scoring.comparison import Mismatch, declared_figures, mismatches, other_recall_that_fits
from nanospec.scoring.metrics import MeasuredProfile
from nanospec.scoring.ranking import Ranking
from nanospec.spec.tasks import fused_from
from nanospec.tables.hashes import upgraded_hash

_MOVED_QUERIES_SHOWN = 5


def _moved_queries(stored: MeasuredProfile, fresh: MeasuredProfile) -> tuple[MovedQuery, ...]:
    moves = [
        MovedQuery(query, stored.scored.per_query[query]["ndcg@10"], scores["ndcg@10"])
        for query, scores in fresh.scored.per_query.items()
    ]
    moves.sort(key=lambda move: -abs(move.measured - move.stored))
    return tuple(move for move in moves[:_MOVED_QUERIES_SHOWN] if move.measured != move.stored)


def causes_in_figures(loaded: LoadedTask, wrong: Sequence[Mismatch], measured: MeasuredProfile) -> Iterator[str]:
    yield from filter(None, (other_recall_that_fits(each, measured, loaded.task.recall) for each in wrong))
    pinned = loaded.task.lock.hashes
    if changed := [table for table, actual in loaded.data.hashes.items() if pinned.get(table, actual) != actual]:
        yield f"the data differs from the lock: {', '.join(changed)}"


def explained(result: Result, loaded: LoadedTask, ranking: Ranking, fresh: MeasuredProfile) -> Result:
    """A rerun's mismatch, with the causes that its versions, its ranking and the stored lists point to."""
    subsets, name = loaded.task.subsets, str(result.subset)
    recipes = [subsets[each].recipe for each in (*sorted(fused_from(subsets, name)), name)]
    recorded = {package: version for recipe in recipes if recipe for package, version in recipe.versions.items()}
    recorded = loaded.task.lock.subset(name).versions | recorded
    for folder in model_folders(loaded.task).values() if "model" in recorded else ():
        recorded["model"] = upgraded_hash(folder, recorded["model"])
    causes = [*result.causes, *version_differences(recorded, ranking.versions)]
    helpless = len(ranking.without_tokens) + len(ranking.without_hits)
    if helpless and len(loaded.task.languages) == 1:
        causes.append(f"{counted(helpless, 'query')} found nothing; the tokenizer may not suit the language")
    with contextlib.suppress(UnavailableError):
        stored = loaded.stored(name)
        wrong = mismatches(declared_figures(loaded.task.spec.profiles[name]), fresh.figures)
        if wrong and all(abs(stored.measured.figures[each.key] - each.measured) < 1e-12 for each in wrong):
            causes.append("the stored lists score the same as this run, so the declared figure is probably wrong")
        elif (
            ranking.ties
            and not stored.mismatches
            and not orders_of(loaded, name, ranking).departures(stored.stored.lists)
        ):
            causes.append("the stored lists differ only in the order of tied documents; see the recipe's `ties`")
        result = replace(result, moved_queries=_moved_queries(stored.measured, fresh))
    return replace(result, causes=tuple(causes))
