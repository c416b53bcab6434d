"""What shows only when a recipe runs."""

from __future__ import annotations

from collections.abc import Iterator

from nanospec.core.wording import quoted
from nanospec.scoring.ranking import Ranking
from nanospec.tables.dataset import TaskData
from nanospec.validators.registry import Problem, RuleSet
from nanospec.validators.repeats import collapse

ranking_rules: RuleSet[[TaskData, str, Ranking]] = RuleSet("Baselines")


def _problems(data: TaskData, subset: str, queries: set[str], subject: str) -> Iterator[Problem]:
    faults = [(row, quoted(row.id)) for row in data.query_rows if row.id in queries]
    remedy = "check that the recipe's tokenizer or analyzer suits the task's language"
    return collapse(faults, f"{subset}: {subject}", len(data.query_rows), remedy, subset=subset)


@ranking_rules("query-without-tokens", "warning")
def query_without_tokens(data: TaskData, subset: str, ranking: Ranking) -> Iterator[Problem]:
    """A BM25 tokenizer or analyzer leaves nothing of a query, so its list is arbitrary or empty."""
    return _problems(data, subset, set(ranking.without_tokens), "a query with no tokens")


@ranking_rules("query-without-hits", "warning")
def query_without_hits(data: TaskData, subset: str, ranking: Ranking) -> Iterator[Problem]:
    """A query shares no token with any document. When many do, the tokenizer does not suit the language: unspaced
    text split on spaces, for example."""
    return _problems(data, subset, set(ranking.without_hits), "a query that matches no document")
