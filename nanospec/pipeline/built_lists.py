"""The pipeline's second step: each subset's candidate lists, and their entry in the lock."""

from __future__ import annotations

import contextlib
from functools import partial
from pathlib import Path

from nanospec.core.errors import InputError, NanospecError, UnavailableError
from nanospec.pipeline import open_orders
from nanospec.pipeline.draft import Draft
from nanospec.pipeline.loaded_task import LoadedTask
from nanospec.spec.config import is_folder_name
from nanospec.spec.digests import recipe_digest, recipes_behind, varies_with_machine
from nanospec.spec.lock import ListInputs, LockedSubset
from nanospec.spec.recipes import DenseRecipe
from nanospec.spec.tasks import Task, sources_first
from nanospec.tables.built import BuiltLists, is_in_cache, lists_note_path, tables_digest, write_note
from nanospec.tables.dataset import load_stored_lists
from nanospec.tables.hashes import folder_hash, hash_lists
from nanospec.tables.hub import fetched_root
from nanospec.tables.locate import find_table
from nanospec.tables.roots import is_rebuilt
from nanospec.tables.writer import write_lists
from nanospec.validators.lists import StoredSubset


def derive_lists(draft: Draft) -> None:
    """Builds the lists that are missing or out of date. A subset that cannot be built here is left as it is."""
    task, plan, lock = draft.task, draft.plan, draft.measured_lock
    may_build = plan.builds and (plan.writes or is_in_cache(draft.loaded.data.root))
    for name in sources_first(task.subsets, task.subsets):
        inputs, entry = _inputs(draft.loaded, name), task.lock.subset(name)
        if entry.inputs and not _are_same(entry.inputs, inputs):
            draft.outdated.add(name)
        try:
            if may_build and name in draft.chosen and task.maker_of(name) == name and _must_build(draft, name, inputs):
                _build(draft, name, inputs)
            elif plan.builds and name in draft.outdated and name not in draft.chosen:
                raise UnavailableError("its lists are out of date, and it was not selected")
            elif not plan.builds and not _files(draft.loaded.data.root, task.subsets[name].table, task.name):
                raise UnavailableError("it has no stored lists; run `sync` without --no-build to make them")
        except UnavailableError as error:
            draft.unbuilt[name] = str(error)
        stored = None if name in draft.unbuilt else _stored(draft, name)
        if stored and not is_rebuilt(task, stored.data):
            lock = lock.with_subset(name, **dict(_entry(draft, stored, inputs)))
        elif name in draft.outdated and not draft.rewrites_lock:
            # The lock is outdated, whether or not the lists can be built.
            lock = lock.with_subset(name, inputs=inputs)
    draft.obsolete += _lists_of_removed_subsets(draft) if draft.rewrites_lock else ()
    draft.relock(lock)


def model_folders(task: Task) -> dict[str, Path]:
    """The local model folders, by subset."""
    dense = {name: each.recipe for name, each in task.subsets.items() if isinstance(each.recipe, DenseRecipe)}
    return {name: task.group.folder / recipe.model for name, recipe in dense.items() if is_folder_name(recipe.model)}


def model_hashes(task: Task, name: str) -> dict[str, str]:
    """The hashes of the local model folders that a subset depends on."""
    behind = recipes_behind(task, task.maker_of(name))
    return {
        each: folder_hash(folder) for each, folder in model_folders(task).items() if each in behind and folder.is_dir()
    }


def _inputs(loaded: LoadedTask, name: str) -> ListInputs:
    task = loaded.task
    return ListInputs(
        tables=tables_digest(task, loaded.data), recipe=recipe_digest(task, name), models=model_hashes(task, name)
    )


def _are_same(one: ListInputs, other: ListInputs) -> bool:
    """A model whose folder is not on this machine is taken to be unchanged."""
    return one.but(models=other.models | one.models) == other.but(models=one.models | other.models)


def _stored(draft: Draft, name: str) -> StoredSubset | None:
    """Lists that cannot be read are reported later, unless they are replaced."""
    try:
        return draft.loaded.with_task(draft.task).stored(name)
    except UnavailableError:
        return None


def _made_from(stored: StoredSubset, inputs: ListInputs) -> ListInputs | None:
    """What nanospec made these very lists from, by the cache's note or the lock. None for others' lists."""
    entry = stored.task.lock.subset(stored.subset.name)
    if stored.note:
        return inputs.but(models=stored.note.models)
    return entry.inputs if entry.hash == stored.stored.hash else None


def _must_build(draft: Draft, name: str, inputs: ListInputs) -> bool:
    """Lists are absent, nanospec's own, or someone else's."""
    task, plan, subset = draft.task, draft.plan, draft.task.subsets[name]
    root, stored = draft.loaded.data.root, _stored(draft, name)
    if subset.recipe is None:
        if not (stored or _files(root, subset.table, task.name)):
            raise UnavailableError("it has no stored lists and no recipe; add one or the other")
        return False
    if stored is None:
        return plan.overwrite or is_in_cache(root) or not _files(root, subset.table, task.name)
    if (made_from := _made_from(stored, inputs)) is None:
        return plan.overwrite or (draft.rewrites_lock and _may_take_over(draft, stored))
    if not _are_same(made_from, inputs):
        return draft.rewrites_lock or is_in_cache(root)
    # Lists that vary with the machine are not made again merely to be sure of them.
    return plan.accepts and (plan.overwrite or not (plan.trusts_lock or varies_with_machine(task, name)))


def _may_take_over(draft: Draft, stored: StoredSubset) -> bool:
    """Lists that the recipe reproduces exactly count as nanospec's, as after a lost lock. Edited ones are refused."""
    name = stored.subset.name
    entry = draft.task.lock.subset(name)
    if _is_fetched(draft) or (entry.hash and not entry.inputs):
        return False
    with contextlib.suppress(UnavailableError):
        if hash_lists(draft.loaded.with_task(draft.task).ranking(name).lists) == stored.stored.hash:
            return True
    if entry.inputs and entry.hash:
        raise NanospecError(
            f"{stored.stored.files[0]} was edited after nanospec built it. To build it anew, pass --overwrite; "
            "to keep and score it as it is, pass --no-build"
        )
    return False


def _files(root: Path, table: str, task: str) -> list[Path]:
    try:
        return [*find_table(root, table, task)]
    except InputError as error:
        return [finding.location.file for finding in error.findings]


def _is_fetched(draft: Draft) -> bool:
    data = draft.task.group.spec.data
    fetched = fetched_root(data.hub, data.revision) if data and data.hub else None
    return fetched is not None and fetched.resolve() == draft.loaded.data.root.resolve()


def _build(draft: Draft, name: str, inputs: ListInputs) -> None:
    task, loaded, subset = draft.task, draft.loaded, draft.task.subsets[name]
    data, earlier = loaded.data, _stored(draft, name)
    if _is_fetched(draft):
        raise UnavailableError(
            f"the data is the Hub's fetched copy, which is never written to; "
            f"copy it with `cp -RL {data.root} DIR/{task.group.name}`, and pass --data DIR"
        )
    for source in (source for source in subset.sources if source in draft.unbuilt):
        raise UnavailableError(f"it needs the stored lists of `{source}`: {draft.unbuilt[source]}")
    ranking, note = loaded.ranking(name), _note(loaded, name, inputs)
    extension = ".jsonl" if data.files["corpus"][0].suffix == ".jsonl" else ".parquet"
    path, content = data.root / subset.table / f"{task.name}{extension}", hash_lists(ranking.lists)
    write_note(lists_note_path(task, name, data, content), note)
    if earlier and earlier.stored.hash == content:
        path = earlier.stored.files[0]
    elif is_in_cache(data.root):
        write_lists(path, ranking.lists)
        draft.cached.append(path)
    else:
        if data.root == task.group.local_folder or task.spec.source:
            draft.plan.access.require_inside(path, task.group.folder, task.group.document.locate("data", "path"))
        draft.obsolete += _files(data.root, subset.table, task.name)
        draft.files[path] = partial(write_lists, lists=ranking.lists)
    loaded.adopt(name, path, note)


def _note(loaded: LoadedTask, name: str, inputs: ListInputs) -> BuiltLists:
    note = BuiltLists(models=inputs.models, versions=loaded.ranking(name).versions)
    # Only the lists of a task with a source are made again on other machines. Its sources' engines may not be at hand.
    with contextlib.suppress(UnavailableError):
        if loaded.task.spec.source:
            span, undecided = open_orders.span_elsewhere(loaded, name), bool(open_orders.open_sources(loaded, name))
            return note.but(range=span or {}, undecided=undecided)
    return note


def _entry(draft: Draft, stored: StoredSubset, inputs: ListInputs) -> LockedSubset:
    task, name = draft.task, stored.subset.name
    entry, made_from = draft.measured_lock.subset(name), _made_from(stored, inputs)
    content: str | None = stored.stored.hash
    in_cache = is_in_cache(stored.data.root)
    # Locked lists must give the figures exactly. Those that only agree with them are this machine's own.
    only_agree = stored.built and stored.judged.basis in ("ties", "tolerance") and name not in draft.outdated
    if in_cache and varies_with_machine(task, name):
        content = None
    elif only_agree and (in_cache or not draft.plan.accepts):
        content = entry.hash
    content = content if draft.rewrites_lock else entry.hash or content
    if made_from and (_are_same(made_from, inputs) or not draft.rewrites_lock):
        made_from = inputs.but(models=made_from.models | inputs.models)
    is_as_locked = entry.inputs and name not in draft.outdated and entry.hash in (None, content)
    versions = entry.versions if (is_as_locked and entry.versions) or not stored.note else stored.note.versions
    # Lists in the cache are never recorded as rescored, so such a record lapses when a task moves there.
    has_lapsed = name in draft.outdated or (in_cache and entry.record and "rescore" in entry.record.checks)
    record = None if draft.rewrites_lock and has_lapsed else entry.record
    return LockedSubset(inputs=made_from, hash=content, versions=versions if made_from else {}, record=record)


def _lists_of_removed_subsets(draft: Draft) -> list[Path]:
    """Those that nanospec built and that are still as it wrote them."""
    task, root, files = draft.task, draft.loaded.data.root, list[Path]()
    for name, entry in task.lock.subsets.items():
        if entry.inputs and name not in task.tables and not is_in_cache(root):
            with contextlib.suppress(InputError, UnavailableError):
                lists = load_stored_lists(root, name, task.name)
                files += lists.files if lists.hash == entry.hash else ()
    return files
