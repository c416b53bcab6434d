"""Whether a cut orders systems as its source does, from their runs over the whole source."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

from nanospec.core.errors import InputError
from nanospec.core.findings import Finding, Location
from nanospec.core.wording import counted, quoted, some_of
from nanospec.pipeline.loaded_task import LoadedTask
from nanospec.quality.assessment.report import Fidelity, SystemChange
from nanospec.scoring.metrics import Lists, score_lists, without_documents, without_self_matches
from nanospec.spec.figures import RECALL_CUTOFF, TOP_CUTOFF
from nanospec.spec.pools import pooled_subsets
from nanospec.spec.tasks import Task

_DECIMALS = 6
# Ties and rounding keep a second run of one system from giving the very same top 10.
_SAME_SYSTEM = 0.9


@dataclass(frozen=True)
class SourceRun:
    """A system's lists over the whole source, and the file that held them.

    `corpus` is the hash of the documents that were ranked, if the run's settings give it.
    """

    lists: Lists
    file: Path
    corpus: str | None


def fidelity_of(loaded: LoadedTask, runs: Iterable[tuple[str, SourceRun]]) -> Fidelity | None:
    systems = sorted((_change(loaded, *each) for each in runs), key=lambda each: -each.source)
    swapped = [
        (one.system, other.system)
        for one, other in combinations(systems, 2)
        if one.source > other.source and one.cut < other.cut
    ]
    unpooled = [each for each in systems if not each.pooled]
    return Fidelity(systems, _kendall_tau(systems), _kendall_tau(unpooled), swapped) if systems else None


def _change(loaded: LoadedTask, name: str, run: SourceRun) -> SystemChange:
    task, data = loaded.task, loaded.scorable
    whole: Lists = {query: run.lists[query] for query in data.positives if query in run.lists}
    whole = without_self_matches(whole) if task.exclude_self_matches else whole
    cut = {query: [each for each in own if each in data.corpus] for query, own in whole.items()}
    if not any(cut.values()):
        lacking = "document" if whole else "query"
        example = quoted(next(iter(data.corpus if whole else data.positives)))
        message = f"the run of {quoted(name)} has no {lacking} of {task.id}, whose ids look like {example}"
        remedy = "make the run over the task's source, with the ids that the task's tables have"
        raise InputError([Finding("run-unknown-id", message, Location(run.file), remedy, task=task.id)])
    if cut == whole:
        _doubt_source(loaded, name, run, depth=max(map(len, whole.values())))
    was_pooled, whole = _was_pooled(task, name, whole), without_documents(whole, task.dropped_documents)
    # At best, the positives that a run did not reach would come next.
    extended = {query: [*own, *sorted(data.positives[query].difference(own))] for query, own in cut.items()}
    source, on_cut, at_most = (
        round(score_lists(lists, data.positives).mean("ndcg@10"), _DECIMALS) for lists in (whole, cut, extended)
    )
    change = SystemChange(name, was_pooled, source, on_cut, round(on_cut - source, _DECIMALS), at_most)
    missing = [quoted(query) for query in data.positives if query not in whole]
    loaded.note(
        Finding(rule, message, Location(run.file), remedy, "warning", task.id)
        for rule, message, remedy in _defects(change, missing)
    )
    return change


def _doubt_source(loaded: LoadedTask, name: str, run: SourceRun, depth: int) -> None:
    """For a run that has only the task's documents. One that was made on the cut would show it as flawless."""
    task, data = loaded.task, loaded.data
    if task.lock.cut and not task.lock.cut.dropped.get("documents_over_limit"):
        return
    place, remedy = Location(run.file), "run the system over the whole source, such as a second task with `cut: false`"
    if run.corpus == data.hashes["corpus"]:
        message = f"the run of {quoted(name)} was made on the documents of {task.id}, and not on its whole source"
        raise InputError([Finding("run-of-the-cut", message, place, remedy, task=task.id)])
    # A pool is meant to hold a run's first documents, so a shallow run gives no sign.
    if depth >= min(RECALL_CUTOFF, len(data.corpus)):
        message = f"{quoted(name)} ranks no document that the cut lacks, so it may not have been run on the source"
        loaded.note([Finding("run-of-the-cut", message, place, remedy, "warning", task.id)])


def _defects(change: SystemChange, missing: list[str]) -> Iterator[tuple[str, str, str]]:
    name = quoted(change.system)
    if missing:
        message = f"{name} ranks nothing for {counted(len(missing), 'query')}, scored as 0: {some_of(missing)}"
        yield "run-missing-query", message, "rank every query of the task"
    if change.cut_at_most > change.cut:
        message = (
            f"too few documents of {name} are in the cut to fill every top 10, so its nDCG@10 there may be anything "
            f"from {change.cut:.4f} to {change.cut_at_most:.4f}"
        )
        yield "run-too-shallow", message, "retrieve more documents for each query"


def _was_pooled(task: Task, name: str, lists: Lists) -> bool:
    """By the name of a subset that pooled, or by ranking the source as one of them did."""
    whole = task.lock.whole_source
    own = {(query, document) for query, documents in lists.items() for document in documents[:TOP_CUTOFF]}
    tops = (
        {(query, document) for query in lists for document in pooled.top.get(query, ())}
        for pooled in (whole.subsets.values() if whole else ())
    )
    is_named = name.casefold() in map(str.casefold, pooled_subsets(task))
    return is_named or any(len(own & top) >= _SAME_SYSTEM * len(own | top) for top in tops)


def _kendall_tau(systems: list[SystemChange]) -> float | None:
    """None unless both the source and the cut tell some of the systems apart."""
    from scipy import stats

    source, cut = [each.source for each in systems], [each.cut for each in systems]
    if min(len({*source}), len({*cut})) < 2:
        return None
    return round(float(stats.kendalltau(source, cut).statistic), _DECIMALS)
