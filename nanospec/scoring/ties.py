"""The orders that equal scores leave open: their extremes, and whether given lists are one of them."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from nanospec.scoring.metrics import Lists, Positives

EQUAL_WITHIN = 1e-6


class Ties(NamedTuple):
    """One query's documents, best first, to the end of the tie at the depth.

    `same` are the positions that score as the one before. With `rest`, all others tie below, and may fill the list.
    `crossing` are documents that may move into or out of the rescored ones, each with the position that it would take.
    """

    ids: list[str]
    same: list[int]
    rest: bool
    crossing: Sequence[tuple[str, int]] = ()


def tied_positions(falling: Sequence[float]) -> list[int]:
    return [at for at in range(1, len(falling)) if falling[at] >= falling[at - 1] - abs(falling[at - 1]) * EQUAL_WITHIN]


@dataclass(frozen=True)
class OpenOrders:
    ties: Mapping[str, Ties]
    corpus: Collection[str]
    depth: int
    short_lists: bool
    exclude_self_matches: bool

    @property
    def differ(self) -> bool:
        """Whether there is more than one order."""
        return any(
            same or (rest and len(ids) < min(self.depth, len(self.corpus) - 1))
            for ids, same, rest, _ in self.ties.values()
        )

    def extreme(self, positives: Positives, *, best: bool) -> dict[str, list[str]]:
        """The ranking with the positives first, or last, in every tie. That gives each metric's extreme at once."""
        lists, depth = {}, self.depth
        for query, (ids, _, rest, crossing) in self.ties.items():
            relevant, levels = positives.get(query, ()), self._levels(query)
            if rest and len(ids) <= depth:
                placed = {*ids, query} if self.exclude_self_matches else set(ids)
                others = (each for each in self.corpus if each not in placed and each not in relevant)
                levels.append(
                    [*islice(others, depth), *(each for each in relevant if each in self.corpus and each not in placed)]
                )
            ordered = (each for level in levels for each in sorted(level, key=lambda id_: (id_ in relevant) != best))
            places: dict[str, float] = {document: at for at, document in enumerate(ordered)}
            for document, other in crossing:
                places[document] = (min if (document in relevant) == best else max)(
                    places.get(document, math.inf), other - 0.5
                )
            lists[query] = sorted(places, key=places.__getitem__)[:depth]
        return lists

    def reversed(self) -> dict[str, list[str]]:
        return {
            query: [each for level in self._levels(query) for each in level[::-1]][: self.depth] for query in self.ties
        }

    def departures(self, lists: Lists) -> list[str]:
        """The queries whose list fits no order of the ties. With `short_lists`, the start of an order is enough."""
        return [query for query in self.ties if not self._allows(query, lists.get(query, ())[: self.depth])]

    def _allows(self, query: str, listed: Sequence[str]) -> bool:
        levels = self._levels(query)
        level_of = {document: number for number, level in enumerate(levels) for document in level}
        excluded = {query} if self.exclude_self_matches and query in self.corpus else set()
        others = len(self.corpus) - len(level_of) - len(excluded)
        expected = [*level_of.values(), *[len(levels)] * min(others, self.depth) * self.ties[query].rest]
        length = len(listed) if self.short_lists else self.depth
        distinct = len({document for document in listed if document in self.corpus} - excluded) == len(listed)
        return distinct and [level_of.get(document, len(levels)) for document in listed] == expected[:length]

    def _levels(self, query: str) -> list[list[str]]:
        ids, same = self.ties[query].ids, set(self.ties[query].same)
        levels: list[list[str]] = []
        for position, document in enumerate(ids):
            levels += [] if position in same else [[]]
            levels[-1] += [] if self.exclude_self_matches and document == query else [document]
        return levels
