"""How each kind of figure is printed, on pages and in placeholders. All round half up."""

from __future__ import annotations

from decimal import Decimal

from nanospec.spec.figures import MEAN_DECIMALS, SCORE_DECIMALS, rounded


def score(value: Decimal) -> str:
    """Prints a score, as in `0.8800`."""
    return f"{rounded(value, SCORE_DECIMALS):f}"


def count(value: int | Decimal) -> str:
    """Prints a count, as in `10,000`, or a median, as in `23.5`."""
    return f"{Decimal(value).normalize():,f}"


def mean(value: Decimal) -> str:
    """Prints a mean, as in `546.20`."""
    return f"{rounded(value, MEAN_DECIMALS):,f}"


def fine_mean(value: Decimal) -> str:
    """Prints a mean with a third decimal if it has one, as in `1.89` and `1.715`."""
    return f"{rounded(value, MEAN_DECIMALS + 1):,f}".removesuffix("0")


def share(value: Decimal) -> str:
    """Prints a percentage, as in `43.0%`."""
    return f"{rounded(value * 100, 1):f}%"


def ratio(part: int, whole: int) -> Decimal:
    """Divides, and gives 0 for an empty whole. `validate` reports an empty task, and its page must still render."""
    return Decimal(part) / whole if whole else Decimal(0)
