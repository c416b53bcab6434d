"""Assesses one task: from its tables and stored lists where they are at hand, and else from its spec and lock."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Mapping
from dataclasses import replace

from nanospec.core.errors import UnavailableError
from nanospec.generator.cards import Card
from nanospec.generator.fitness import Fitness
from nanospec.pipeline.loaded_task import LoadedTask
from nanospec.quality.assessment.fidelity import SourceRun, fidelity_of
from nanospec.quality.assessment.printing import shared_queries_in_words, suspects_in_words, whole_source_in_words
from nanospec.quality.assessment.report import TaskAssessment
from nanospec.quality.assessment.shared_queries import SharedQueries
from nanospec.quality.assessment.suspects import find_suspects, independent_subsets
from nanospec.scoring.metrics import Lists, cut_at
from nanospec.scoring.statistics import units_of
from nanospec.spec.narrative import Training
from nanospec.spec.pools import whole_source_scores

_DECIMALS = 4


def assess_task(loaded: LoadedTask, shared: SharedQueries, runs: Iterable[tuple[str, SourceRun]]) -> TaskAssessment:
    task, card = loaded.task, Card(loaded.task, Training())
    try:
        data = loaded.scorable
    except UnavailableError as error:
        on_record = _from_figures(card.fitness, whole_source_scores(task))
        unknown = f"Suspects and shared queries were not sought ({error})."
        return replace(on_record, no_data=str(error), answers=[*on_record.answers, unknown])
    _warn_of_defects(loaded)
    outdated = "The `source` has changed since these tables were built; run `nanospec sync`." * task.source_has_changed
    lists, records = _stored_lists(loaded), [each.record for each in card.measurements.profiles.values()]
    locked = task.lock.tables_of(rebuilt=any(record.rebuilt for record in records))
    # What the spec and the lock say of other tables than those at hand is left out.
    is_locked = bool(locked and locked.hashes == data.hashes)
    known = card.fitness if is_locked else replace(card.fitness, cut=None, by_query={})
    measured = _from_figures(_measured(known, loaded, lists), whole_source_scores(task) if is_locked else {})
    suspects, (sharing, unseen) = find_suspects(task, data, lists), shared.of(task, data)
    found = shared_queries_in_words(sharing, unseen), suspects_in_words(suspects, independent_subsets(task, lists))
    return replace(
        measured,
        suspects=len(suspects),
        suspect_pairs=suspects,
        shared_queries={other: count for other, count in sharing.items() if count},
        fidelity=fidelity_of(loaded, runs),
        answers=[*filter(None, [outdated, *measured.answers, *found])],
    )


def _warn_of_defects(loaded: LoadedTask) -> None:
    """To fail a task for them is the job of `validate`."""
    defects, findings = loaded.check_data().findings, loaded.report.findings
    findings[:] = [replace(each, severity="warning") if each in defects else each for each in findings]


def _stored_lists(loaded: LoadedTask) -> dict[str, Lists]:
    lists: dict[str, Lists] = {}
    for name, subset in loaded.task.subsets.items():
        with contextlib.suppress(UnavailableError):
            lists[name] = cut_at(loaded.stored(name).stored.lists, subset.depth)
    return lists


def _measured(known: Fitness, loaded: LoadedTask, lists: Mapping[str, Lists]) -> Fitness:
    """A profile with no stored lists keeps what is known of it."""
    data, order = loaded.data, sorted(loaded.data.positives)
    scored = {name: loaded.measure(name, own).scored for name, own in lists.items()}
    by_query = {name: [each.per_query[query]["ndcg@10"] for query in order] for name, each in scored.items()}
    return replace(
        known,
        queries=len(data.queries),
        documents=len(data.corpus),
        ndcg={**known.ndcg, **{name: each.mean("ndcg@10") for name, each in scored.items()}},
        distinct_positives=len(set().union(*data.positives.values())),
        units=units_of(data.positives[query] for query in order),
        by_query={**known.by_query, **by_query},
    )


def _from_figures(fitness: Fitness, whole_source: dict[str, float]) -> TaskAssessment:
    answers = [*filter(None, [fitness.coverage(), whole_source_in_words(fitness, whole_source), *fitness.answers()])]
    if len(fitness.by_query) < 2:
        answers.append("The least detectable difference is unknown: it needs the lists or records of two profiles.")
    return TaskAssessment(
        task=fitness.task.id,
        distinct_positives=fitness.distinct_positives,
        detectable_gap=round(fitness.power.detectable_gap, _DECIMALS) if fitness.power else None,
        whole_source=whole_source,
        suspects=None,
        queries=fitness.queries,
        source_queries=fitness.source_queries,
        units=len(set(fitness.units)) or None,
        shared_queries=None,
        near=fitness.near,
        top_100_share=round(fitness.top_100_share, _DECIMALS),
        queries_needed={f"{gap:g}": count for gap, count in fitness.queries_needed.items()},
        fidelity=None,
        no_data=None,
        answers=answers,
        suspect_pairs=[],
    )
