"""Why a profile does not match: the queries that moved, and each cause that can be tested."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from nanospec.baselines.engines.base import Ranking
from nanospec.core.findings import counted
from nanospec.core.report import MovedQuery
from nanospec.scoring.comparison import Mismatch, other_recall_that_fits
from nanospec.scoring.metrics import Lists, MeasuredProfile
from nanospec.spec.config import EvaluationConfig
from nanospec.spec.figures import RECALL_CUTOFF
from nanospec.tables.dataset import TaskData

_MOVED_QUERIES_SHOWN = 5


def moved_queries(stored: MeasuredProfile, fresh: MeasuredProfile) -> tuple[MovedQuery, ...]:
    moves = [
        MovedQuery(query, stored.scored.per_query[query]["ndcg@10"], scores["ndcg@10"])
        for query, scores in fresh.scored.per_query.items()
    ]
    moves.sort(key=lambda move: -abs(move.measured - move.stored))
    return tuple(move for move in moves[:_MOVED_QUERIES_SHOWN] if move.measured != move.stored)


def causes_in_figures(
    config: EvaluationConfig, data: TaskData, wrong: Sequence[Mismatch], measured: MeasuredProfile
) -> Iterator[str]:
    for difference in wrong:
        if sentence := other_recall_that_fits(difference, measured, config.recall):
            yield sentence
    if changed := changed_tables(config, data):
        yield f"the data is not the pinned content: {', '.join(changed)}"


def changed_tables(config: EvaluationConfig, data: TaskData) -> list[str]:
    return [table for table, pinned in config.hashes.items() if data.hashes.get(table, pinned) != pinned]


def causes_in_ranking(ranking: Ranking) -> Iterator[str]:
    if helpless := len(ranking.without_tokens) + len(ranking.without_hits):
        yield f"{counted(helpless, 'query')} found nothing; the tokenizer may not suit the language"


def causes_in_stored_lists(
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
