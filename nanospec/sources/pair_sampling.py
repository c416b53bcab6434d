"""Draws a cut's queries from a table of pairs in one pass, holding only the rows that may be drawn."""

from __future__ import annotations

import math
from collections import Counter
from heapq import nsmallest
from typing import Generic, TypeVar

from nanospec.sources.corpus_scan import lot
from nanospec.spec.cut import CutOptions
from nanospec.tables.stable_ids import stable_id

Row = TypeVar("Row")


def query_id(text: str, number: int) -> str:
    """`number` counts the other lists of positives that the text had before."""
    return stable_id("q", text) + f"-{number + 1}" * bool(number)


class PairSample(Generic[Row]):
    """`rows` has a list for each stripped text that the cut may draw, or that has a row which it will report."""

    def __init__(self, limits: CutOptions) -> None:
        self._seed, self._most, self._merges = limits.seed, limits.max_queries, limits.repeated_queries == "merge"
        self.rows: dict[str, list[Row]] = {}
        self._answers: dict[int, tuple[int, ...]] = {}  # by the hash of a text, those of its lists of positives
        self._repeats: Counter[int] = Counter()
        self._lots: dict[str, int] = {}
        self._worst_lot = math.inf
        self._reported: set[str] = set()
        self._held_late: set[str] = set()

    def offer(self, text: str, documents: list[str]) -> list[Row] | None:
        """Counts a row, and gives the list that is to hold it, if any."""
        key, positives = hash(text), tuple(dict.fromkeys(map(str.strip, documents)))
        earlier, answer = self._answers.get(key, ()), hash(positives)
        if answer in earlier:
            self._repeats[key] += 1
            return self.rows.get(text)
        self._answers[key] = (*earlier, answer)
        if not (text and any(positives)):
            self._reported.add(text)
        elif (own := lot(self._seed, query_id(text, 0 if self._merges else len(earlier)))) <= self._worst_lot:
            if len(self._lots) >= 2 * self._most:
                self._keep_best()
            self._lots[text] = min(own, self._lots.get(text, own))
        else:
            return self.rows.get(text)
        if earlier and text not in self.rows:
            self._held_late.add(text)
        return self.rows.setdefault(text, [])

    def _keep_best(self) -> None:
        best = nsmallest(self._most, self._lots, key=self._lots.__getitem__)
        for text in self._lots.keys() - best - self._reported:
            del self.rows[text]
        self._lots = {text: self._lots[text] for text in best}
        self._worst_lot = self._lots[best[-1]] if len(best) == self._most else math.inf

    def conclude(self) -> dict[str, int]:
        """Leaves the drawn texts in `rows`, and counts what the others' rows repeat, by reason."""
        self._keep_best()
        for key in map(hash, self.rows):
            del self._answers[key], self._repeats[key]
        merged = sum(map(len, self._answers.values())) - len(self._answers) if self._merges else 0
        return {"repeated_pairs": self._repeats.total(), "queries_merged": merged}

    @property
    def lacks_rows(self) -> bool:
        """Whether a text was taken up only after some of its rows had passed."""
        return not self._held_late.isdisjoint(self.rows)
