"""Compares a declared profile with a measured one, in both directions."""

from __future__ import annotations

from dataclasses import dataclass
from decimal import Decimal

from nanospec.scoring.metrics import MeasuredProfile
from nanospec.spec.figures import MEAN_DECIMALS, METRIC_LABELS, SCORE_DECIMALS, margin_of, shown_like
from nanospec.spec.models import Profile, Recall


@dataclass(frozen=True)
class Mismatch:
    key: str
    declared: Decimal
    measured: float

    @property
    def shown(self) -> str:
        """The measured value, with the digits at which it was compared."""
        if self.key == "safeguard_rows":
            return str(int(self.measured))
        return shown_like(self.declared, self.measured, _floor(self.key))

    def __str__(self) -> str:
        label = METRIC_LABELS.get(self.key, self.key)
        return (
            f"{label} is declared {self.declared:f}, measured {self.shown} ({Decimal(self.shown) - self.declared:+f})"
        )


def _floor(key: str) -> int:
    return SCORE_DECIMALS if key in METRIC_LABELS else MEAN_DECIMALS


def declared_figures(profile: Profile) -> dict[str, Decimal]:
    return {key: Decimal(value) for key, value in profile.model_dump(by_alias=True, exclude_none=True).items()}


def differences(
    declared: dict[str, Decimal], measured: MeasuredProfile, tolerance: Decimal | None = None
) -> list[Mismatch]:
    """The figures that do not fit. A tolerance is a share, so for counts of rows it is a share of the queries."""

    def allowed(key: str) -> float:
        scale = len(measured.scored.per_query) if key == "safeguard_rows" else 1
        return max(margin_of(declared[key], _floor(key)), float(tolerance or 0) * scale + 1e-12)

    return [
        Mismatch(key, figure, measured.figures[key])
        for key, figure in declared.items()
        if abs(float(figure) - measured.figures[key]) > allowed(key)
    ]


def other_recall_that_fits(difference: Mismatch, measured: MeasuredProfile, recall: Recall) -> str | None:
    """If a wrong recall is right by the other definition, a sentence that says so."""
    other: Recall = "per_query" if recall == "pooled" else "pooled"
    value = measured.scored.scores(other)["recall@100"]
    gap = abs(float(difference.declared) - value)
    if difference.key != "recall@100" or gap > margin_of(difference.declared, SCORE_DECIMALS):
        return None
    return f"the other definition of recall fits the declared figure: set `recall: {other}`, not `{recall}`"
