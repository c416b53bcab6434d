"""Checks that a profile's scores are possible with the task's counts, at the precision that they are written in."""

from __future__ import annotations

import math
from collections.abc import Iterator
from decimal import Decimal

from nanospec.core.findings import Location
from nanospec.spec.figures import (
    CEILING,
    MEAN_DECIMALS,
    METRIC_LABELS,
    RECALL_CUTOFF,
    SCORE_DECIMALS,
    TOP_CUTOFF,
    fits,
    margin_of,
    shown_like,
)
from nanospec.spec.tasks import Task
from nanospec.validators.positives import spread_of
from nanospec.validators.registry import Problem, profile_rules


class DeclaredProfile:
    """A profile with its task's counts. A query has at least `fewest` positives, and at most `most`."""

    def __init__(self, task: Task, name: str) -> None:
        counts, spread = task.spec.counts, spread_of(task)
        self.task, self.subset, self.profile = task, task.subsets[name], task.spec.profiles[name]
        self.queries, self.documents, self.positives = counts.queries, counts.documents, counts.positive_qrels
        self.fewest = spread.min or 1
        self.most = spread.max or max(1, self.positives - self.queries + 1)
        # With one positive a query, the two definitions of recall are the same.
        self.pooled = task.recall == "pooled" or self.positives == self.queries
        # Leaving out a query's own id shortens a list that would hold the whole corpus.
        self.full_lists = self.subset.fills_depth and not (
            task.exclude_self_matches and self.documents <= self.subset.depth
        )

    def locate(self, key: str) -> Location:
        return self.task.document.locate("profiles", self.subset.name, key)

    def problem(self, key: str, message: str, remedy: str) -> Problem:
        return Problem(f"{self.subset.name}: {message}", self.locate(key), remedy, self.subset.name)

    def outside(self, key: str, score: Decimal, low: float, high: float, because: str) -> Iterator[Problem]:
        """Reports a score that lies outside the range from `low` to `high`, allowing for its rounding."""
        if low <= float(score) <= high:
            return
        lowest, highest = _bounds(score)
        too_low, too_high = highest < low, lowest > high
        if too_low or too_high:
            bound = shown_like(score, low if too_low else high, SCORE_DECIMALS)
            message = f"{METRIC_LABELS[key]} {score:f} is too {'low' if too_low else 'high'} for {because}"
            yield self.problem(key, message, f"{bound} or {'more' if too_low else 'less'} fits")

    def not_whole(self, key: str, score: Decimal, total: int, noun: str, hint: str = "") -> Iterator[Problem]:
        product = float(score) * total
        if not fits(score, round(product) / total, SCORE_DECIMALS):
            nearest = " and ".join(
                f"{shown_like(score, whole / total, SCORE_DECIMALS)} ({whole}/{total})"
                for whole in (math.floor(product), math.ceil(product))
            )
            message = f"{METRIC_LABELS[key]} {score:f} × {total} {noun} is {(score * total).normalize():f}, not whole"
            yield self.problem(key, message, f"the nearest values that fit are {nearest}{hint}")


def declared_profiles(task: Task) -> list[DeclaredProfile]:
    """A task with fewer positives than queries gives none, because `impossible-counts` already reports it."""
    if not 0 < task.spec.counts.queries <= task.spec.counts.positive_qrels:
        return []
    return [DeclaredProfile(task, name) for name in task.spec.profiles if name in task.subsets]


def _bounds(score: Decimal) -> tuple[float, float]:
    """The lowest and the highest value that round to this score."""
    value, margin = float(score), margin_of(score, SCORE_DECIMALS)
    return value - margin, value + margin


def _lowest(score: Decimal) -> float:
    return _bounds(score)[0]


_IDEAL_DCG = [sum(1 / math.log2(rank + 2) for rank in range(found)) for found in range(TOP_CUTOFF + 1)]


@profile_rules("hit-not-whole")
def hit_not_whole(declared: DeclaredProfile) -> Iterator[Problem]:
    """hit@10 is a share of the queries, so hit@10 × queries is a whole number."""
    if declared.profile.hit is not None:
        yield from declared.not_whole("hit@10", declared.profile.hit, declared.queries, "queries")


@profile_rules("recall-not-whole")
def recall_not_whole(declared: DeclaredProfile) -> Iterator[Problem]:
    """Pooled recall@100 is a share of the positive qrels, so recall@100 × positive qrels is a whole number.
    A mean of per-query recalls, declared as pooled, usually fails here."""
    if declared.profile.recall is not None and declared.pooled:
        hint = "; if it is a per-query mean, set `recall: per_query`" if declared.positives > declared.queries else ""
        yield from declared.not_whole("recall@100", declared.profile.recall, declared.positives, "positive qrels", hint)


@profile_rules("recall-range")
def recall_range(declared: DeclaredProfile) -> Iterator[Problem]:
    """recall@100 must fit hit@10 and the length of the lists. Each query with a hit has found a positive, and no list
    holds more than min(100, depth, documents) of them. With Q queries, N documents and P positive qrels, pooled recall
    has hit·Q ≤ recall·P ≤ Q·min(100, depth, N). Per-query recall is at least hit divided by the most positives that a
    query has."""
    hit, recall = declared.profile.hit, declared.profile.recall
    if recall is None:
        return
    share = declared.queries / declared.positives
    if hit is not None:
        low = _lowest(hit) * (share if declared.pooled else 1 / declared.most)
        because = f"hit@10 {hit:f}, with {declared.queries} queries and {declared.positives} positive qrels"
        yield from declared.outside("recall@100", recall, low, 1, because)
    length = min(RECALL_CUTOFF, declared.subset.depth, declared.documents)
    high = length * (share if declared.pooled else 1 / declared.fewest)
    because = f"{declared.queries} lists of {length} ids and {declared.positives} positive qrels"
    yield from declared.outside("recall@100", recall, 0, high, because)


@profile_rules("ndcg-range")
def ndcg_range(declared: DeclaredProfile) -> Iterator[Problem]:
    """nDCG@10 must fit hit@10. A query with no hit scores 0. A query with a hit scores at most 1, and at least as much
    as one positive at rank 10 gives. So hit ÷ (log2(11)·IDCG) ≤ nDCG ≤ hit, where IDCG is the ideal DCG of the query
    with the most positives."""
    ndcg, hit = declared.profile.ndcg, declared.profile.hit
    if ndcg is not None and hit is not None:
        lowest, highest = _bounds(hit)
        low = lowest / (math.log2(TOP_CUTOFF + 1) * _IDEAL_DCG[min(declared.most, TOP_CUTOFF)])
        whole = math.floor(highest * declared.queries) / declared.queries
        high = whole if whole >= lowest else highest
        yield from declared.outside("ndcg@10", ndcg, low, high, f"hit@10 {hit:f}")


@profile_rules("ceiling-range")
def ceiling_range(declared: DeclaredProfile) -> Iterator[Problem]:
    """The ceiling is a perfect reranker's score. It is at least the lists' own nDCG@10, and is 0 for each safeguard
    row. With S safeguard rows and Q queries, nDCG ≤ ceiling ≤ 1 − S/Q."""
    ceiling, ndcg, rows = declared.profile.ceiling, declared.profile.ndcg, declared.profile.safeguard_rows
    if ceiling is not None and ndcg is not None:
        yield from declared.outside(CEILING, ceiling, _lowest(ndcg), 1, f"nDCG@10 {ndcg:f}")
    if ceiling is not None and rows:
        yield from declared.outside(CEILING, ceiling, 0, 1 - rows / declared.queries, f"{rows} safeguard rows")


@profile_rules("whole-corpus-lists")
def whole_corpus_lists(declared: DeclaredProfile) -> Iterator[Problem]:
    """Lists that hold the whole corpus miss nothing: they have no safeguard rows, their recall@100 is 1 with up to
    100 documents, and their hit@10 is 1 with up to 10."""
    profile = declared.profile
    if not declared.full_lists or declared.documents > declared.subset.depth:
        return
    because = f"lists that hold all {declared.documents} documents"
    if profile.recall is not None and declared.documents <= RECALL_CUTOFF:
        yield from declared.outside("recall@100", profile.recall, 1, 1, because)
    if profile.hit is not None and declared.documents <= TOP_CUTOFF:
        yield from declared.outside("hit@10", profile.hit, 1, 1, because)
    if profile.safeguard_rows:
        yield declared.problem("safeguard_rows", f"{profile.safeguard_rows} safeguard rows in {because}", "0 fits")


@profile_rules("safeguard-rows")
def safeguard_rows(declared: DeclaredProfile) -> Iterator[Problem]:
    """The number of safeguard rows must fit hit@10 and recall@100. A safeguard row has missed all its positives. In
    full lists of at most 100 ids, every other row has found one. With S safeguard rows, Q queries and P positive qrels,
    S ≤ Q·(1 − hit) and Q − S ≤ recall·P ≤ P − S·min. With one positive per query, recall = 1 − S/Q."""
    rows, hit, recall = declared.profile.safeguard_rows, declared.profile.hit, declared.profile.recall
    queries, positives, subset = declared.queries, declared.positives, declared.subset
    if rows is None:
        return
    if not subset.safeguard:
        if rows:
            message = f"{rows} safeguard rows are declared, but the subset has no safeguard"
            yield declared.problem("safeguard_rows", message, "set `safeguard: true` on the subset")
        return
    missed = queries if hit is None else math.floor(queries * (1 - _lowest(hit)))
    if rows > min(missed, queries):
        limit = f"only {queries} queries" if hit is None else f"hit@10 {hit:f} leaves {missed} queries with no hit"
        yield declared.problem("safeguard_rows", f"{rows} safeguard rows, but {limit}", f"at most {missed} fit")
    elif recall is not None:
        found = queries - rows if declared.full_lists and subset.depth <= RECALL_CUTOFF else 0
        if declared.pooled:
            low, high = found / positives, 1 - rows * declared.fewest / positives
        else:
            low, high = found / (queries * declared.most), 1 - rows / queries
        yield from declared.outside("recall@100", recall, low, high, f"{rows} safeguard rows in {queries} queries")


@profile_rules("mean-candidates")
def mean_candidates(declared: DeclaredProfile) -> Iterator[Problem]:
    """With S safeguard rows and Q queries, the mean length of full lists must be min(depth, documents) + S/Q. Lists
    that may be short cannot have a higher mean."""
    mean, rows = declared.profile.mean_candidates, declared.profile.safeguard_rows
    if mean is None:
        return
    length = min(declared.subset.depth, declared.documents)
    shortest = length + (rows or 0) / declared.queries
    longest = length + 1 if rows is None and declared.subset.safeguard else shortest
    nearest = min(max(float(mean), shortest if declared.full_lists else 0), longest)
    if not fits(mean, nearest, MEAN_DECIMALS):
        message = f"a mean of {mean:f} candidates conflicts with lists of {length} ids"
        message += f" and {rows} safeguard rows" if rows is not None else ""
        yield declared.problem("mean_candidates", message, f"{shown_like(mean, nearest, MEAN_DECIMALS)} fits")
