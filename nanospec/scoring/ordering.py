"""Puts a run's scored documents in the order in which trec_eval reads them."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import groupby

from nanospec.tables.rows import in_trec_order

_LEAST_STEP = 1e-30
_GREATEST_SCORE = 1e30


def trec_order(scores: Mapping[str, float]) -> list[list[str]]:
    """Groups of tied documents, best first, each by falling id."""
    ranked = in_trec_order(scores.values(), scores)
    return [[document for _, document in tied] for _, tied in groupby(ranked, lambda entry: entry[0])]


def strictly_falling(scores: Mapping[str, float]) -> dict[str, float]:
    """The scores, best first. One that trec_eval would take for a tie is lowered just enough to keep its place."""
    import numpy as np

    falling, above = {}, np.float32(np.inf)
    for document, score in scores.items():
        score = max(-_GREATEST_SCORE, min(score, _GREATEST_SCORE))
        if np.float32(score) >= above:
            score = float(above) - max(abs(float(np.spacing(above))), _LEAST_STEP)
        falling[document], above = score, np.float32(score)
    return falling
