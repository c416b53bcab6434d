"""The queries on which a system loses most, with the texts that show why."""

from __future__ import annotations

from nanospec.scoring.statistics import signs
from nanospec.systems.standings import Loss, Passage
from nanospec.validators.runs import ScoredAnswer

Named = tuple[str, ScoredAnswer]

_CHARACTERS_KEPT = 1000


def greatest_losses(task: str, ours: Named, theirs: Named, count: int) -> list[Loss]:
    """The queries on which a system loses most, by the first metric."""
    (name, answer), (baseline, rival) = ours, theirs
    metric, texts = answer.scorer.metrics[0], answer.scorer.data.queries
    scores = {
        query: (own[metric], rival.values.per_query[query][metric]) for query, own in answer.values.per_query.items()
    }
    gaps = {query: own - other for query, (own, other) in scores.items()}
    lost = [query for query, sign in zip(gaps, signs(list(gaps.values())), strict=True) if sign < 0]
    return [
        Loss(task, name, baseline, metric, query, texts[query], *scores[query], *_passages(query, answer, rival))
        for query in sorted(lost, key=gaps.__getitem__)[:count]
    ]


def _passages(query: str, answer: ScoredAnswer, baseline: ScoredAnswer) -> tuple[Passage, Passage | None]:
    """The positive that lost the most reciprocal rank, and the system's first document."""
    data, excluded = answer.scorer.data, {query} if answer.scorer.exclude_self_matches else set()
    own, theirs = (
        {key: rank for rank, key in enumerate((k for k in each.ranked.lists.get(query, ()) if k not in excluded), 1)}
        for each in (answer, baseline)
    )

    def fall(document: str) -> float:
        above, below = (1 / ranks[document] if document in ranks else 0 for ranks in (theirs, own))
        return data.judgments[query][document] * (above - below)

    def passage(document: str) -> Passage:
        text, grade = data.corpus.get(document, "")[:_CHARACTERS_KEPT], data.judgments[query].get(document)
        return Passage(document, text, grade, own.get(document), theirs.get(document))

    return passage(max(sorted(data.positives[query]), key=fall)), next(map(passage, own), None)
