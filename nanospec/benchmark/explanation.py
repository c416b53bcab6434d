"""Why a profile does not match: the queries that moved, and each cause that can be tested."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import replace

from nanospec.baselines.versions import version_differences
from nanospec.benchmark.loaded_task import LoadedTask
from nanospec.core.errors import UnavailableError
from nanospec.core.report import MovedQuery, Result
from nanospec.core.wording import counted
from nanospec.scoring.comparison import Mismatch, other_recall_that_fits
from nanospec.scoring.metrics import Lists, MeasuredProfile
from nanospec.scoring.ranking import Ranking
from nanospec.spec.figures import RECALL_CUTOFF
from nanospec.spec.tasks import fused_from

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
    pinned = loaded.task.spec.hashes
    if changed := [table for table, actual in loaded.data.hashes.items() if pinned.get(table, actual) != actual]:
        yield f"the data is not the pinned content: {', '.join(changed)}"


def explained(
    result: Result, loaded: LoadedTask, wrong: Sequence[Mismatch], ranking: Ranking, fresh: MeasuredProfile
) -> Result:
    """A rerun's mismatch, with what its versions, its ranking and the stored lists tell."""
    subsets, name = loaded.task.subsets, str(result.subset)
    recipes = [subsets[each].recipe for each in (*sorted(fused_from(subsets, name)), name)]
    recorded = {package: version for recipe in recipes if recipe for package, version in recipe.versions.items()}
    causes = [*result.causes, *version_differences(recorded, ranking.versions)]
    if helpless := len(ranking.without_tokens) + len(ranking.without_hits):
        causes.append(f"{counted(helpless, 'query')} found nothing; the tokenizer may not suit the language")
    with contextlib.suppress(UnavailableError):
        stored = loaded.stored(name)
        causes += _causes_in_stored_lists(wrong, ranking, stored.stored.lists, stored.measured)
        result = replace(result, moved_queries=_moved_queries(stored.measured, fresh))
    return replace(result, causes=tuple(causes))


def _causes_in_stored_lists(
    wrong: Sequence[Mismatch], ranking: Ranking, lists: Lists, stored: MeasuredProfile
) -> Iterator[str]:
    if all(abs(stored.figures[difference.key] - difference.measured) < 1e-12 for difference in wrong):
        yield "the stored lists score the same as this run, so it is the declared figure that stands apart"
    elif ranking.ties and all(_same_but_for_ties(ranking, query, lists.get(query, ())) for query in ranking.lists):
        yield "the stored lists differ only in the order of tied documents; see the recipe's `ties`"


def _same_but_for_ties(ranking: Ranking, query: str, stored: Sequence[str]) -> bool:
    fresh, ties = ranking.lists[query], set(ranking.ties[query])
    level_of, level = {}, 0
    for position, document in enumerate(fresh):
        level += position not in ties
        level_of[document] = level
    # A document beyond the end of the fresh list can only belong to its last tie.
    levels = [[level_of.get(document, level) for document in each[:RECALL_CUTOFF]] for each in (fresh, stored)]
    return levels[0] == levels[1]
