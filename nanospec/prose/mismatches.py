"""Finds the numbers that are typed into prose and match no figure."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from nanospec.core.findings import Severity
from nanospec.prose.named_figures import METRIC_NAMES, Figure, figures_of, flattened
from nanospec.prose.standings import score_table
from nanospec.prose.typed_numbers import Count, TypedNumber
from nanospec.spec.figures import SCORE_DECIMALS, rounded
from nanospec.spec.tasks import Owner, Task

_SPREAD = tuple(f"positives_per_query.{key}" for key in ("min", "median", "max"))
# A number whose words name one of these figures must equal that figure, and not merely some figure.
_PLAINLY_NAMED = (*_SPREAD, ".safeguard_rows", ".multi_positive_queries")
# The last keys of the figures that each noun may be counting.
_COUNTED = {
    "queries": ("queries", "multi_positive_queries", "safeguard_rows"),
    "questions": ("queries", "multi_positive_queries", "safeguard_rows", "documents"),
    **dict.fromkeys(("documents", "docs", "passages"), ("documents", "positive_qrels", *_SPREAD)),
    **dict.fromkeys(("positives", "qrels", "judgments"), ("positive_qrels", "judgments", *_SPREAD, "mean")),
    "tasks": ("tasks",),
}


class UnmatchedNumber(NamedTuple):
    """`subject` is a message with `{}` for the passage's key, and `nearest` is the name of the closest figure."""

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
        """Every figure's value, and the recipes' settings, since BM25's b of 0.75 looks like a score."""
        settings = [value for subset in self.owner.subsets.values() for _, value in subset.recipe or ()]
        known = {Decimal(str(value)) for value in settings if isinstance(value, float | Decimal)}
        return known | {figure.value for figure in self.named.values()}

    def mismatch_in(self, number: TypedNumber) -> UnmatchedNumber | None:
        score = number.as_score
        fault = None if number.is_bound else self._unmatched(score or number)
        if fault and score:  # papers write scores in this way, so it may be a quotation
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
        meant = self.scores_named_for(number)
        if _matches_any(number, (self.named[name].value for name in meant)):
            return None
        if _matches_any(number, self._values):
            if not meant or _matches_any(number, self._comparable_values(number)):
                return None
            return UnmatchedNumber(f"{number.written} in `{{}}` is not {' or '.join(meant)}", meant[0], "warning")
        if number.kind == "score" and _matches_any(number, self._gaps()):
            return None
        nearest = min(meant or self.named, key=lambda name: abs(self.named[name].value - number.value))
        subject = f"{number.written} in `{{}}` matches no figure of {self.owner.name}"
        return UnmatchedNumber(subject, nearest, "error" if number.kind == "score" else "warning")

    def _plainly_named(self, number: TypedNumber) -> str | None:
        ending = number.figure_named if number.kind == "whole" and isinstance(self.owner, Task) else None
        if ending not in _PLAINLY_NAMED:
            return None
        names = [name for name in self.named if name.endswith(ending) and not name.startswith("group.")]
        return names[0] if len(names) == 1 else None

    def scores_named_for(self, number: TypedNumber) -> list[str]:
        """The task's scores that the number's words name: one, or all of a profile's if they name no metric."""
        if not (number.kind == "score" and isinstance(self.owner, Task)):
            return []
        if metric := number.metric:
            names = [f"profiles.{number.profile(self.owner.subsets)}.{metric}"]
        else:
            names = [f"profiles.{number.profile_beside(self.owner.subsets)}.{each}" for each in METRIC_NAMES]
        return [name for name in names if name in self.named]

    def _comparable_values(self, number: TypedNumber) -> Iterator[Decimal]:
        """What a task's prose may compare its scores with: gaps, ceilings, and its group's scores."""
        yield from self._gaps()
        # The scores of a group of one are the task's own, and would excuse one profile's score given for another.
        is_alone = isinstance(self.owner, Task) and len(self.owner.group.tasks) == 1
        may_be_ceiling = not number.profile_beside(self.owner.subsets)
        for name, figure in self.named.items():
            if (name.endswith(".ceiling") and may_be_ceiling) or (name.startswith("group.profiles") and not is_alone):
                yield figure.value

    def _gaps(self) -> Iterator[Decimal]:
        """The differences between the profiles of one task or group, before and after rounding."""
        for owner in [self.owner] if isinstance(self.owner, Task) else [self.owner, *self.owner.tasks]:
            for one, other in combinations(score_table(owner).values(), 2):
                for metric in one.keys() & other.keys():
                    yield abs(one[metric] - other[metric])
                    yield abs(rounded(one[metric], SCORE_DECIMALS) - rounded(other[metric], SCORE_DECIMALS))

    def _wrong_count(self, number: TypedNumber, counted: Count) -> UnmatchedNumber | None:
        keys = _COUNTED[counted.noun]
        names = sorted(
            (name for name in self.named if name.endswith(keys)), key=lambda name: not name.endswith(keys[0])
        )
        if _matches_any(number, [*(self.named[name].value for name in names), *_parts_counted(self.owner, keys[0])]):
            return None
        subject = f"“{counted.phrase}” in `{{}}` matches no figure of {self.owner.name}"
        return UnmatchedNumber(subject, names[0], "warning")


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
