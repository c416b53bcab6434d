"""Derives a task's tables, lists, figures and lock from its spec, for `build`, `sync`, `check` and `new`."""

from __future__ import annotations

from nanospec.core.errors import UnavailableError
from nanospec.core.report import Preview
from nanospec.pipeline.built_lists import derive_lists
from nanospec.pipeline.built_tables import derive_tables
from nanospec.pipeline.default_recipes import language_changes
from nanospec.pipeline.draft import Draft, Plan
from nanospec.pipeline.example_choice import example_changes
from nanospec.pipeline.loaded_task import LoadedTask
from nanospec.pipeline.locking import with_tables
from nanospec.pipeline.updates import additions, corrections
from nanospec.sources.reading import SourceReader
from nanospec.spec.digests import fitting_record
from nanospec.tables.built import is_in_cache
from nanospec.tables.example_pairs import chosen_pairs
from nanospec.tables.roots import is_rebuilt
from nanospec.validators.first_build import first_build_rules
from nanospec.validators.lists import StoredSubset
from nanospec.validators.registry import list_rules


def derive(loaded: LoadedTask, plan: Plan, reader: SourceReader | None = None) -> Draft:
    """Source files → tables → candidate lists → figures and lock. It writes to the cache alone.

    Raises InputError for a fault in the source. A task with no tables at hand comes back as it was.
    """
    draft = Draft(plan, loaded)
    if plan.writes and plan.builds:
        draft.change(language_changes(draft.task, draft.chosen))
    derive_tables(draft, reader)
    try:
        data = draft.loaded.scorable
    except UnavailableError as error:
        draft.no_data = error
        return draft
    if plan.writes and draft.loaded.check_tables().errors:
        raise draft.refusal()
    draft.relock(with_tables(draft.measured_lock, draft.task, data, accept=draft.rewrites_lock))
    derive_lists(draft)
    if plan.writes:
        _derive_figures(draft)
    if plan.writes and draft.is_new:
        _show_result(draft)
    return draft


def _show_result(draft: Draft) -> None:
    task, data = draft.task, draft.loaded.data
    query, positive = next(chosen_pairs(data))
    draft.report.previews.append(Preview(task.id, data.queries[query], data.corpus.get(positive, "")))
    draft.loaded.note(first_build_rules.run(task.id, task, data, draft.from_source.fields if draft.from_source else {}))


def _derive_figures(draft: Draft) -> None:
    task, data, subsets = draft.task, draft.loaded.data, _sound_lists(draft)
    # Keep the declared scores if lists that each machine builds for itself agree within ties or tolerance.
    may_stay = is_rebuilt(task, data) or is_in_cache(data.root) or not draft.plan.accepts
    agreeing = {
        each.subset.name
        for each in subsets
        if may_stay and each.built and not each.mismatches and each.subset.name not in draft.outdated
    }
    # A published score that has held before, and that nobody has edited, is not this machine's to correct.
    agreeing |= {name for name in task.subsets if is_rebuilt(task, data) and fitting_record(task, name)}
    wrong = corrections(task, data, [each for each in subsets if each.subset.name not in agreeing])
    absent = additions(task, data, subsets, draft.plan.complete)
    if draft.plan.accepts or not wrong:
        draft.change(wrong | absent | example_changes(draft))
    else:  # the rules report what is wrong, and need a task with counts for that
        draft.change({path: value for path, value in absent.items() if path[0] == "counts"})


def _sound_lists(draft: Draft) -> list[StoredSubset]:
    """The subsets whose lists can be measured. Faulty lists leave no figure to rely on."""
    subsets, loaded = [], draft.loaded
    for name in (name for name in draft.task.subsets if name not in draft.unbuilt):
        try:
            loaded.check_lists(name, list_rules)
            subsets.append(loaded.stored(name))
        except UnavailableError:
            continue
    if loaded.report.errors:
        raise draft.refusal()
    return subsets
