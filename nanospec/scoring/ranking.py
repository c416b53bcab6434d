"""What a recipe gives."""

from __future__ import annotations

from dataclasses import dataclass, field

from nanospec.scoring.ties import Ties


@dataclass(frozen=True)
class Ranking:
    """Each query's ids, best first, with the queries that BM25 could do nothing for.

    `ties` holds the equal scores of each query, where an engine knows them. `settings` are what a model ran with,
    and `unused_prompts` the names of saved prompts that it ran without, by side.
    """

    lists: dict[str, list[str]]
    ties: dict[str, Ties] = field(default_factory=dict)
    without_tokens: list[str] = field(default_factory=list)
    without_hits: list[str] = field(default_factory=list)
    settings: dict[str, object] = field(default_factory=dict)
    unused_prompts: dict[str, list[str]] = field(default_factory=dict)
    versions: dict[str, str] = field(default_factory=dict)
    cached: bool = False
