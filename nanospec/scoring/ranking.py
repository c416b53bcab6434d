"""What a recipe gives."""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Ranking:
    """Each query's ids, best first, with the queries that BM25 could do nothing for.

    `ties` holds, where an engine knows them, the positions in each list that score the same as the one before.
    """

    lists: dict[str, list[str]]
    ties: dict[str, list[int]] = field(default_factory=dict)
    without_tokens: list[str] = field(default_factory=list)
    without_hits: list[str] = field(default_factory=list)
    versions: dict[str, str] = field(default_factory=dict)
    cached: bool = False
