"""The queries on which a system loses most, with the texts that show why."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from nanospec.scoring.statistics import signs
from nanospec.systems.evaluation import Loss, Passage
from nanospec.validators.runs import ScoredAnswer

_CHARACTERS_KEPT = 1000


def greatest_losses(
    task: str, answers: Mapping[str, ScoredAnswer], systems: Collection[str], baseline: str | None, count: int
) -> list[Loss]:
    """Each system's, on the first metric. With no `baseline`, against the strongest of the other `answers`."""
    if not count or not answers:
        return []
    metric = next(iter(answers.values())).scorer.metrics[0]
    others = (name for name in answers if name not in systems)
    baseline = baseline or max(others, key=lambda name: answers[name].values.means[metric], default=None)
    if baseline is None or baseline not in answers:
        return []
    losses, theirs = [], answers[baseline].values.per_query
    for name in (name for name in systems if name in answers):
        answer = answers[name]
        own = answer.values.per_query
        gaps = {query: own[query][metric] - theirs[query][metric] for query in own}
        lost = [query for query, sign in zip(gaps, signs(list(gaps.values())), strict=True) if sign < 0]
        for query in sorted(lost, key=gaps.__getitem__)[:count]:
            text, scores = answer.scorer.data.queries[query], (own[query][metric], theirs[query][metric])
            passages = _passages(query, answer, answers[baseline])
            losses.append(Loss(task, name, baseline, metric, query, text, *scores, *passages))
    return losses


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
