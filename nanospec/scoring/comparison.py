"""The one comparison of declared figures with measured ones, at their written precision and in both directions."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import NamedTuple

from nanospec.core.report import Basis, Result, Status
from nanospec.scoring.metrics import MeasuredProfile
from nanospec.spec.base import Model
from nanospec.spec.figures import MEAN_DECIMALS, METRIC_LABELS, SCORE_DECIMALS, fits, margin_of, shown_like
from nanospec.spec.models import Recall
from nanospec.spec.yaml.document import KeyPath

Declared = Mapping[str, Decimal | int]
Span = dict[str, list[float]]


@dataclass(frozen=True)
class Mismatch:
    key: str
    declared: Decimal | int
    measured: float

    @property
    def written(self) -> str:
        return f"{Decimal(self.declared):f}"

    @property
    def shown(self) -> str:
        """The measured value, with the digits at which it was compared."""
        if isinstance(self.declared, int):
            return str(int(self.measured))
        return shown_like(self.declared, self.measured, least_decimals(self.key))

    def within(self, tolerance: Decimal | None, queries: int) -> bool:
        """Whether a figure lies within a tolerance. For a count of rows, the tolerance is a share of the queries."""
        scale = queries if isinstance(self.declared, int) else 1
        return abs(float(self.declared) - self.measured) <= float(tolerance or 0) * scale + 1e-12

    def __str__(self) -> str:
        label, gap = METRIC_LABELS.get(self.key, self.key), Decimal(self.shown) - self.declared
        return f"{label} is declared {self.written}, measured {self.shown} ({gap:+f})"


def least_decimals(key: str) -> int:
    return SCORE_DECIMALS if key in METRIC_LABELS else MEAN_DECIMALS


def declared_figures(section: Model | None) -> dict[str, Decimal | int]:
    return section.model_dump(by_alias=True, exclude_none=True) if section else {}


def mismatches(declared: Declared, measured: Mapping[str, float]) -> list[Mismatch]:
    return [
        Mismatch(key, figure, measured[key])
        for key, figure in declared.items()
        if not (
            figure == measured[key] if isinstance(figure, int) else fits(figure, measured[key], least_decimals(key))
        )
    ]


def moved_figures(old: Mapping[KeyPath, Decimal | int], new: Mapping[KeyPath, Decimal | int]) -> dict[KeyPath, str]:
    """The figures of both that cannot stand for one value, as `old → new`. Fewer or more decimals are no change."""

    def differ(keys: KeyPath) -> bool:
        coarser = max(margin_of(Decimal(each[keys]), least_decimals(str(keys[-1]))) for each in (old, new))
        return abs(float(old[keys] - new[keys])) > coarser

    return {keys: f"{old[keys]} → {new[keys]}" for keys in old if keys in new and differ(keys)}


def other_recall_that_fits(wrong: Mismatch, measured: MeasuredProfile, recall: Recall) -> str | None:
    """If a wrong recall is right by the other definition, a sentence that says so."""
    other: Recall = "per_query" if recall == "pooled" else "pooled"
    if wrong.key != "recall@100" or mismatches({wrong.key: wrong.declared}, measured.scored.scores(other)):
        return None
    return f"the other definition of recall fits the declared figure: set `recall: {other}`, not `{recall}`"


def range_of(profiles: Sequence[MeasuredProfile]) -> dict[str, list[float]]:
    return {key: [end(each.figures[key] for each in profiles) for end in (min, max)] for key in profiles[0].figures}


def outside(declared: Declared, span: Mapping[str, Sequence[float]]) -> list[Mismatch]:
    """The figures that lie outside their range, each held against the nearer end."""
    return mismatches(declared, {key: min(max(float(declared[key]), span[key][0]), span[key][1]) for key in declared})


class Judged(NamedTuple):
    """The outcome of comparing declared with measured figures.

    With no `basis`, `wrong` are the figures that do not hold. `span` is what ties give, if that counted.
    """

    basis: Basis | None
    span: Span | None = None
    wrong: Sequence[Mismatch] = ()

    @property
    def range(self) -> Span | None:
        return self.span and {key: ends for key, ends in self.span.items() if key in METRIC_LABELS}


def judge(
    declared: Declared,
    measured: MeasuredProfile,
    span_of: Callable[[], Span | None],
    tolerance: Decimal | None,
    *,
    loosely: bool = False,
) -> Judged:
    """Finds the strictest basis on which the figures match: their written precision, ties, or the tolerance. With
    `loosely`, only the last is tried."""
    if not (loosely or mismatches(declared, measured.figures)):
        return Judged("exact")
    span = span_of()
    if span and not (loosely or outside(declared, span)):
        return Judged("ties", span)
    for around in (None, span):
        beyond = outside(declared, around or range_of([measured]))
        wrong = [each for each in beyond if not each.within(tolerance, len(measured.scored.per_query))]
        if not wrong:
            return Judged("tolerance", around)
    return Judged(None, span, [replace(each, measured=measured.figures[each.key]) for each in wrong])


def on_basis(result: Result, judged: Judged, tolerance: Decimal | None) -> Result:
    counted = float(tolerance) if tolerance and judged.basis not in ("exact", "ties") else None
    status: Status = "agrees" if judged.basis == "ties" else "match" if judged.basis else "mismatch"
    return replace(result, status=status, basis=judged.basis, range=judged.range, tolerance=counted)
