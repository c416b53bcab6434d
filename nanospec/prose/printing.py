"""How each kind of figure is printed, on pages and in placeholders. All round half up."""

from __future__ import annotations

from decimal import Decimal

from nanospec.spec.figures import MEAN_DECIMALS, SCORE_DECIMALS, rounded


def score(value: Decimal) -> str:
    """`0.8800`"""
    return f"{rounded(value, SCORE_DECIMALS):f}"


def count(value: int | Decimal) -> str:
    """`10,000`, and `23.5` for a median."""
    return f"{Decimal(value).normalize():,f}"


def mean(value: Decimal) -> str:
    """`546.20`"""
    return f"{rounded(value, MEAN_DECIMALS):,f}"


def fine_mean(value: Decimal) -> str:
    """`1.89`, `1.715`: a third decimal where there is one."""
    return f"{rounded(value, MEAN_DECIMALS + 1):,f}".removesuffix("0")


def share(value: Decimal) -> str:
    """`43.0%`"""
    return f"{rounded(value * 100, 1):f}%"


def ratio(part: int, whole: int) -> Decimal:
    """Zero where the whole is: an empty task is for `validate` to report, and must not stop a page."""
    return Decimal(part) / whole if whole else Decimal(0)
