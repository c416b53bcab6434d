"""Puts a run's scored documents in the order in which trec_eval reads them."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from itertools import groupby

from nanospec.spec.figures import RECALL_CUTOFF, TOP_CUTOFF
from nanospec.tables.rows import in_trec_order


def trec_order(scores: Mapping[str, float]) -> list[list[str]]:
    """Groups of tied documents, best first, each by falling id."""
    ranked = in_trec_order(scores.values(), scores)
    return [[document for _, document in tied] for _, tied in groupby(ranked, lambda entry: entry[0])]


def ties_decide(groups: list[list[str]], positives: Collection[str]) -> bool:
    """Whether another order of some tied documents would give another score."""
    above = 0
    for tied in groups:
        at_a_cutoff = above < TOP_CUTOFF or above < RECALL_CUTOFF < above + len(tied)
        if at_a_cutoff and len({document in positives for document in tied}) > 1:
            return True
        above += len(tied)
    return False
