"""Scores ranked lists through ir-measures, and adds pooled recall, which it lacks."""

from __future__ import annotations

import hashlib
import json
import math
from collections.abc import Collection, Container, Mapping, Sequence
from dataclasses import dataclass

from nanospec.core.errors import NanospecError
from nanospec.spec.figures import CEILING, METRICS, RECALL_CUTOFF, TOP_CUTOFF
from nanospec.spec.models import Recall
from nanospec.spec.tasks import Subset

Lists = Mapping[str, Sequence[str]]
Positives = Mapping[str, Collection[str]]


@dataclass(frozen=True)
class Scored:
    """`per_query` has each query that has a positive; its recall is the query's own."""

    per_query: dict[str, dict[str, float]]
    pooled_recall: float

    def mean(self, metric: str) -> float:
        return math.fsum(scores[metric] for scores in self.per_query.values()) / len(self.per_query)

    def scores(self, recall: Recall) -> dict[str, float]:
        means: dict[str, float] = {metric: self.mean(metric) for metric in METRICS}
        return means | {"recall@100": self.pooled_recall} if recall == "pooled" else means


def score_lists(lists: Lists, positives: Positives) -> Scored:
    """Score lists in the order given, with binary gain. A query with no list scores 0; a repeated id counts once."""
    import ir_measures

    judged = [query for query, relevant in positives.items() if relevant]
    if not judged:
        raise NanospecError("no query has a positive, so there is nothing to score; check the qrels")
    # Stand-in ids keep trec_eval's C code away from real ones, and whole falling scores leave it no tie to break.
    qrels, run, found = {}, {}, 0
    for number, query in enumerate(judged):
        top = list(dict.fromkeys(lists.get(query, ())))[:RECALL_CUTOFF]
        stand_in = {document: f"d{index}" for index, document in enumerate(dict.fromkeys([*top, *positives[query]]))}
        qrels[str(number)] = {stand_in[document]: 1 for document in positives[query]}
        if top:
            run[str(number)] = {stand_in[document]: float(len(top) - rank) for rank, document in enumerate(top)}
        found += len(set(top).intersection(positives[query]))
    measures = (ir_measures.nDCG @ TOP_CUTOFF, ir_measures.Success @ TOP_CUTOFF, ir_measures.R @ RECALL_CUTOFF)
    names = dict(zip(measures, METRICS, strict=True))
    per_query: dict[str, dict[str, float]] = {query: dict.fromkeys(METRICS, 0.0) for query in judged}
    for measured in ir_measures.pytrec_eval.iter_calc(measures, qrels, run):
        per_query[judged[int(measured.query_id)]][names[measured.measure]] = float(measured.value)
    return Scored(per_query, found / sum(len(positives[query]) for query in judged))


def cut_at(lists: Lists, depth: int) -> dict[str, list[str]]:
    """At a subset's depth, this leaves out the safeguard ids."""
    return {query: list(documents[:depth]) for query, documents in lists.items()}


def without_documents(lists: Lists, documents: Container[str]) -> dict[str, list[str]]:
    return {query: [each for each in own if each not in documents] for query, own in lists.items()}


def without_self_matches(lists: Lists) -> dict[str, list[str]]:
    return {query: [document for document in documents if document != query] for query, documents in lists.items()}


def score_ceiling(lists: Lists, positives: Positives) -> Scored:
    """What a perfect reranker of the lists scores. The ideal still comes from all the qrels."""
    best = {
        query: [document for document in documents if document in positives[query]]
        for query, documents in lists.items()
        if query in positives
    }
    return score_lists(best, positives)


@dataclass(frozen=True)
class MeasuredProfile:
    """`figures` are keyed as in a spec's profile."""

    figures: dict[str, float]
    scored: Scored


def measure_profile(lists: Lists, positives: Positives, subset: Subset, recall: Recall) -> MeasuredProfile:
    """Every figure of a subset's profile. The safeguard id counts in no score."""
    candidates = cut_at(lists, subset.depth)
    scored = score_lists(candidates, positives)
    figures = scored.scores(recall)
    figures[CEILING] = score_ceiling(candidates, positives).mean("ndcg@10")
    figures["safeguard_rows"] = sum(len(documents) > subset.depth for documents in lists.values()) * subset.safeguard
    figures["mean_candidates"] = sum(map(len, lists.values())) / max(1, len(lists))
    return MeasuredProfile(figures, scored)


def with_safeguard(lists: dict[str, list[str]], positives: Positives, subset: Subset) -> dict[str, list[str]]:
    """Append a positive to each full list that has none. In a shorter list it would land where it is scored."""

    def draw(query: str) -> str:
        def lot(document: str) -> bytes:
            return hashlib.sha256(json.dumps([subset.safeguard_seed, query, document]).encode()).digest()

        return min(positives[query], key=lot)

    return {
        query: [*documents, draw(query)]
        if len(documents) == subset.depth and positives.get(query) and set(documents).isdisjoint(positives[query])
        else documents
        for query, documents in lists.items()
    }
