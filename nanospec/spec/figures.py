"""Compares figures at the precision that they are written in. Declared figures are Decimals, which keep their
digits."""

from __future__ import annotations

from decimal import ROUND_HALF_UP, Decimal
from typing import Final, Literal, get_args

Metric = Literal["ndcg@10", "hit@10", "recall@100"]
METRICS: Final[tuple[Metric, ...]] = get_args(Metric)
CEILING: Final = "ceiling_ndcg@10"
METRIC_LABELS: Final = {
    "ndcg@10": "nDCG@10",
    "hit@10": "hit@10",
    "recall@100": "recall@100",
    CEILING: "nDCG@10 ceiling",
}
TOP_CUTOFF: Final = 10
RECALL_CUTOFF: Final = 100

SCORE_DECIMALS: Final = 4
MEAN_DECIMALS: Final = 2
MAX_DECIMALS: Final = 10

# Covers binary rounding in a measured value, and is far below the tenth decimal of a score.
_FLOAT_NOISE: Final = 1e-14
_HALF_DIGITS: Final = [0.5 * 10.0**-decimals for decimals in range(MAX_DECIMALS + 1)]


def decimals_of(figure: Decimal, floor: int) -> int:
    """How many decimals of `figure` are compared: those written, but at least `floor`."""
    written = len(f"{figure:f}".partition(".")[2])
    return floor if written < floor else MAX_DECIMALS if written > MAX_DECIMALS else written


def margin_of(figure: Decimal, floor: int) -> float:
    """How far the true value may lie from `figure`: half its last compared digit."""
    return _HALF_DIGITS[decimals_of(figure, floor)] + _FLOAT_NOISE * (float(figure) if figure > 1 else 1)


def fits(figure: Decimal, measured: float, floor: int) -> bool:
    gap = abs(float(figure) - measured)
    return gap <= _HALF_DIGITS[-1] or gap <= margin_of(figure, floor)


def rounded(value: float | Decimal, decimals: int) -> Decimal:
    """Round half up in decimal, so that 35.775 gives 35.78 although its nearest float is smaller."""
    exact = value if isinstance(value, Decimal) else Decimal(repr(float(value)))
    return exact.quantize(Decimal(1).scaleb(-decimals), ROUND_HALF_UP)


def shown_like(figure: Decimal, value: float, floor: int) -> str:
    """`value`, printed with the decimals at which `figure` is compared."""
    return f"{rounded(value, decimals_of(figure, floor)):f}"
