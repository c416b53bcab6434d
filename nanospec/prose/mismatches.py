"""Finds the numbers that are typed into prose and match no figure."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from nanospec.core.findings import Severity
from nanospec.prose.named_figures import Figure, figures_of, flattened
from nanospec.prose.standings import score_table
from nanospec.prose.typed_numbers import TypedNumber
from nanospec.spec.figures import SCORE_DECIMALS, rounded
from nanospec.spec.tasks import Owner, Task

_SPREAD = tuple(f"positives_per_query.{key}" for key in ("min", "median", "max"))
# Where the words name one of these, a task's number can be no other figure.
_PLAINLY_NAMED = (*_SPREAD, ".safeguard_rows", ".multi_positive_queries")
# The last keys of the figures that each noun may be counting.
_COUNTED = {
    "queries": ("queries", "multi_positive_queries", "safeguard_rows"),
    "questions": ("queries", "multi_positive_queries", "safeguard_rows", "documents"),
    **dict.fromkeys(("documents", "passages"), ("documents", "positive_qrels", *_SPREAD)),
    **dict.fromkeys(("positives", "qrel", "qrels", "judgments"), ("positive_qrels", "judgments", *_SPREAD, "mean")),
    **dict.fromkeys(("tasks", "task"), ("tasks",)),
}


class UnmatchedNumber(NamedTuple):
    """`subject` is a message with a gap for the passage's key. `nearest` names a figure."""

    subject: str
    nearest: str
    severity: Severity


@dataclass
class KnownFigures:
    """The figures that a spec's prose may state."""

    owner: Owner

    @cached_property
    def named(self) -> dict[str, Figure]:
        return flattened(figures_of(self.owner))

    @cached_property
    def _values(self) -> set[Decimal]:
        """With the recipes' settings, such as BM25's b, 0.75, which looks like a score."""
        settings = [value for subset in self.owner.subsets.values() for _, value in subset.recipe or ()]
        known = {Decimal(str(value)) for value in settings if isinstance(value, float | Decimal)}
        return known | {figure.value for figure in self.named.values()}

    def mismatch_in(self, number: TypedNumber) -> UnmatchedNumber | None:
        fault = None if number.is_bound else self._unmatched(number.percent_score or number)
        if fault and number.percent_score:  # papers give scores so, and this one may be quoted
            fault = fault._replace(severity="warning")
        return None if fault and fault.severity != "error" and number.is_of_the_source else fault

    def _unmatched(self, number: TypedNumber) -> UnmatchedNumber | None:
        if name := self._plainly_named(number):
            holds = _matches_any(number, [self.named[name].value])
            return None if holds else UnmatchedNumber(f"{number.written} in `{{}}` is not {name}", name, "warning")
        if counted := number.counted:
            return self._wrong_count(number, counted)
        if not (number.kind in ("score", "share") or "," in number.written or number.decimals in (2, 3)):
            return None
        meant = self.score_named_for(number)
        if meant and _matches_any(number, [self.named[meant].value]):
            return None
        if _matches_any(number, self._values):
            is_misplaced = meant and not _matches_any(number, self._others())
            return (
                UnmatchedNumber(f"{number.written} in `{{}}` is not {meant}", str(meant), "warning")
                if is_misplaced
                else None
            )
        if number.kind == "score" and _matches_any(number, self._gaps()):
            return None
        nearest = meant or min(self.named, key=lambda name: abs(self.named[name].value - number.value))
        subject = f"{number.written} in `{{}}` matches no figure of {self.owner.name}"
        return UnmatchedNumber(subject, nearest, "error" if number.kind == "score" else "warning")

    def _plainly_named(self, number: TypedNumber) -> str | None:
        ending = number.figure_named if number.kind == "whole" and isinstance(self.owner, Task) else None
        if ending not in _PLAINLY_NAMED:
            return None
        names = [name for name in self.named if name.endswith(ending) and not name.startswith("group.")]
        return names[0] if len(names) == 1 else None

    def score_named_for(self, number: TypedNumber) -> str | None:
        if not (number.kind == "score" and isinstance(self.owner, Task) and number.metric):
            return None
        name = f"profiles.{number.profile(self.owner.subsets)}.{number.metric}"
        return name if name in self.named else None

    def _others(self) -> Iterator[Decimal]:
        """What a task's prose may set beside a score of its own."""
        yield from self._gaps()
        # The scores of a group of one are the task's own, and would excuse one profile's score given for another.
        is_alone = isinstance(self.owner, Task) and len(self.owner.group.tasks) == 1
        for name, figure in self.named.items():
            if "ceiling" in name or (name.startswith("group.") and not is_alone):
                yield figure.value

    def _gaps(self) -> Iterator[Decimal]:
        """Between the profiles of one task or group, as declared and as printed."""
        for owner in [self.owner] if isinstance(self.owner, Task) else [self.owner, *self.owner.tasks]:
            for one, other in combinations(score_table(owner).values(), 2):
                for metric in one.keys() & other.keys():
                    yield abs(one[metric] - other[metric])
                    yield abs(rounded(one[metric], SCORE_DECIMALS) - rounded(other[metric], SCORE_DECIMALS))

    def _wrong_count(self, number: TypedNumber, counted: re.Match[str]) -> UnmatchedNumber | None:
        keys = _COUNTED[counted[1].lower()]
        names = sorted(
            (name for name in self.named if name.endswith(keys)), key=lambda name: not name.endswith(keys[0])
        )
        if _matches_any(number, [*(self.named[name].value for name in names), *_parts_counted(self.owner, keys[0])]):
            return None
        phrase = " ".join((number.written + counted[0]).split())
        return UnmatchedNumber(f"“{phrase}” in `{{}}` matches no figure of {self.owner.name}", names[0], "warning")


def _matches_any(number: TypedNumber, figures: Iterable[Decimal | int]) -> bool:
    typed, decimals, margin = number.value, number.decimals, number.rough_margin
    least, greatest = typed - 1 - margin, typed + 1 + margin
    near = (Decimal(figure) for figure in figures if least < figure < greatest)
    return any(rounded(figure, decimals) == typed or abs(figure - typed) <= margin for figure in near)


def _parts_counted(owner: Owner, whole: str) -> set[int]:
    """The counts that follow from the figures: what a profile finds or misses, and what a list holds."""
    tasks = [owner] if isinstance(owner, Task) else owner.tasks
    if whole == "documents":
        return {each.depth + extra for each in owner.subsets.values() for extra in (0, each.safeguard)}
    if whole == "tasks":
        return set()
    parts = set()
    for task in tasks:
        total, spread = getattr(task.spec.counts, whole), task.spec.positives_per_query
        shares = (each.hit if whole == "queries" else each.recall for each in task.spec.profiles.values())
        found = [round(share * total) for share in shares if share is not None]
        found += [spread.multi_positive_queries or 0] if spread and whole == "queries" else []
        parts |= {*found, *(total - each for each in found)}
    return parts
