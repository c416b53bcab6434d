"""The pipeline's first step: a task's pins, and the tables that its source gives."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from nanospec.core.errors import InputError, NanospecError, UnavailableError
from nanospec.core.files import locked, scratch_beside, swap_in
from nanospec.core.findings import Finding, Location
from nanospec.core.wording import command_line, listed, some_of
from nanospec.pipeline.draft import Draft, Plan
from nanospec.pipeline.loaded_task import LoadedTask, RunOptions
from nanospec.pipeline.locking import built_tables, lock_differences
from nanospec.pipeline.pins import pin_changes, source_reader
from nanospec.pipeline.pooling import Pooler, pooling_subsets, scored
from nanospec.pipeline.source_differences import source_differences
from nanospec.sources.cutting import Pool
from nanospec.sources.reading import FromSource, SourceReader
from nanospec.spec.digests import fitting_record
from nanospec.spec.pools import locked_pool
from nanospec.spec.source_inputs import pins_by_place
from nanospec.spec.tasks import CORE_TABLES, Task
from nanospec.spec.yaml.document import KeyPath
from nanospec.tables.built import TABLES_NOTE, is_in_cache, locked_tables, write_note
from nanospec.tables.dataset import TaskData, table_hash
from nanospec.tables.locate import find_table
from nanospec.tables.roots import build_root
from nanospec.tables.writer import write_judgments, write_texts
from nanospec.validators.registry import lock_rules


def derive_tables(draft: Draft, reader: SourceReader | None) -> None:
    """Builds the tables from the source. If an unchanged source is out of reach, the existing tables are used."""
    if not draft.task.spec.source:
        _rescore_whole_source(draft)
        return
    if not draft.plan.builds:
        return
    if not draft.rewrites_lock and (changed := lock_rules.only("source-changed").run(draft.task.id, draft.task)):
        raise InputError(changed)
    reader = reader or source_reader(draft.task, draft.plan.access, draft.plan.accepts, draft.plan.repin)
    is_elsewhere = _is_elsewhere(draft.loaded)
    try:
        draft.change(pin_changes(draft.task, reader))
        if draft.plan.trusts_lock and _is_current(draft, is_elsewhere):
            return
        pool = pool_of(draft.task, draft.plan, draft.loaded.options)
        made = draft.from_source = reader.read(pool)
    except UnavailableError as error:
        is_unpinned = any(file.is_remote and not file.sha256 for file in reader.spec.files.values())
        if draft.is_new or draft.task.source_has_changed or (is_unpinned and draft.plan.accepts):
            raise
        draft.source_error = error
        return
    draft.change(_settings_found(draft, made))
    whole = pool.whole_source if isinstance(pool, Pooler) else draft.task.lock.whole_source
    whole = scored(whole, draft.task, made.data) if whole and made.pooled is not None else None
    built = built_tables(draft.task, made.data, made.pooled)
    draft.relock(draft.measured_lock.but(built=built, cut=made.record, whole_source=whole))
    if not draft.rewrites_lock and draft.plan.writes and (stale := lock_differences(draft.before, draft.measured_lock)):
        raise InputError(stale)
    root = build_root(draft.task)
    if is_elsewhere or not (draft.plan.writes or is_in_cache(root)):
        _compare(draft, made.data)
    else:
        _put_in_place(draft, made, root)


def _rescore_whole_source(draft: Draft) -> None:
    """Without a source, the locked lists cannot be made again, but they still have to give the locked scores."""
    lock = draft.measured_lock
    with contextlib.suppress(UnavailableError):
        if lock.whole_source and lock.built and draft.loaded.data.hashes == lock.built.hashes:
            draft.relock(lock.but(whole_source=scored(lock.whole_source, draft.task, draft.loaded.data)))


def _is_elsewhere(loaded: LoadedTask) -> bool:
    """Whether the tables at hand are the Hub's or those of `--data`, which a source never replaces."""
    origin = loaded.origin
    return isinstance(origin, Path) and not is_in_cache(origin) and origin != build_root(loaded.task)


def _at_hand(task: Task, root: Path) -> TaskData | None:
    try:
        return LoadedTask(task, root).data
    except UnavailableError:
        return None


def _is_current(draft: Draft, is_elsewhere: bool) -> bool:
    task, built = draft.task, draft.task.lock.built
    assert task.spec.source
    if draft.is_new or not built or (built.inputs, built.files) != (task.inputs, pins_by_place(task.spec.source)):
        return False
    if is_elsewhere:
        return True
    draft.use(build_root(task))
    try:
        data = draft.loaded.with_task(task).data
    except UnavailableError:
        return is_in_cache(build_root(task)) and _needs_no_data(task)
    return (data.hashes, data.order) == (built.hashes, built.order) and task.lock.cut is not None


def _needs_no_data(task: Task) -> bool:
    """Whether the records show that nothing was edited, so that a download would change nothing."""
    assert task.spec.source
    records = [fitting_record(task, name) for name in task.lock.records]
    is_measured = all(name in task.spec.profiles for name, subset in task.subsets.items() if subset.recipe)
    is_remote = any(file.is_remote for file in task.spec.source.files.values())
    return is_remote and is_measured and bool(records) and all(records) and not lock_rules.run(task.id, task)


def pool_of(task: Task, plan: Plan, options: RunOptions) -> Pool | None:
    """The pool for a cut. The lock's ids are reused until the source's files or its cut change."""
    if (chosen := locked_pool(task)) is not None:
        return chosen
    # With no subsets, a new cut still writes `pool: []`, so that a subset that is added later moves no document.
    names, is_cut = pooling_subsets(task), task.lock.built and not task.source_has_changed
    # A run that asks for BM25 alone starts no model. Nor may it narrow the pool, which decides the documents for good.
    runs_models = task.chosen(plan.subsets, plan.bm25_only) != task.chosen(plan.subsets, bm25_only=True)
    return Pooler(task, names, options, runs_models) if names or not is_cut else None


def _settings_found(draft: Draft, made: FromSource) -> dict[KeyPath, object]:
    """What reading decided, so that the next build decides the same."""
    source, changes = draft.task.spec.source, dict[KeyPath, object]()
    assert source
    if made.pooled is not None and source.limits and source.limits.pool is None:
        changes["source", "cut", "pool"] = pooling_subsets(draft.task)
    if draft.is_new and made.split and not source.split:
        changes["source", "split"] = made.split
    if draft.is_new and made.split and not (draft.task.spec.training and draft.task.spec.training.evaluation_split):
        changes["training", "evaluation_split"] = made.split
    return changes


def _compare(draft: Draft, given: TaskData) -> None:
    try:
        at_hand = draft.loaded.data
    except UnavailableError:
        return
    findings = list(source_differences(draft.task, at_hand, given))
    has_own_ids = draft.task.group.on_hub or _is_elsewhere(draft.loaded)
    if not (findings or has_own_ids) and locked_tables(at_hand) != locked_tables(given):
        tables = [table for table in CORE_TABLES if at_hand.hashes[table] != given.hashes[table]] or ["corpus"]
        message = f"against its source, {listed(map(at_hand.name_of, tables))} has other ids or another order of rows"
        place, remedy = Location(at_hand.files[tables[0]][0]), "run `nanospec sync --overwrite`"
        findings = [Finding("differs-from-source", message, place, remedy, task=draft.task.id)]
    draft.loaded.note(findings)


def _put_in_place(draft: Draft, made: FromSource, root: Path) -> None:
    """From here on the task has the new tables. Faults in their rows are told at their place in the source."""
    task, data = draft.task, made.data
    draft.use(data)
    draft.loaded.note(replace(finding, task=task.id) for finding in made.findings if draft.plan.writes)
    if draft.plan.writes and draft.loaded.check_tables().errors:
        raise draft.refusal()
    files: dict[str, tuple[Path, ...]] = {table: (root / table / f"{task.name}.parquet",) for table in CORE_TABLES}
    if is_in_cache(root):
        if fill_cache(task, data, root):
            draft.cached += [own[0] for own in files.values()]
    elif (present := _at_hand(task, root)) and locked_tables(present) == locked_tables(data):
        files = present.files
    else:
        draft.obsolete += _replaceable(draft, data, root)
        draft.files |= {files[table][0]: write for table, write in _writers(data).items()}
    if draft.plan.writes:
        draft.move_to(replace(data, root=root, files=files))
    else:
        draft.use(root)


def _writers(data: TaskData) -> dict[str, Callable[[Path], None]]:
    return {
        "corpus": partial(write_texts, texts=data.corpus),
        "queries": partial(write_texts, texts=data.queries),
        "qrels": partial(write_judgments, judgments=data.judgments),
    }


def fill_cache(task: Task, data: TaskData, root: Path) -> bool:
    """Writes the tables into the cache by one rename, and returns whether that was necessary."""
    with locked(root), scratch_beside(root) as scratch:
        if (present := _at_hand(task, root)) and locked_tables(present) == locked_tables(data):
            return False
        for table, write in _writers(data).items():
            write(scratch / table / f"{task.name}.parquet")
        write_note(scratch / TABLES_NOTE, locked_tables(data))
        swap_in(scratch, root)
    return True


def _replaceable(draft: Draft, data: TaskData, root: Path) -> list[Path]:
    """The files that give way. Each table must be what the source gave before or gives now, or it would be lost."""
    task, built = draft.task, draft.before.lock.built
    for table in task.tables:
        place = task.group.document.locate("data", "path")
        draft.plan.access.require_inside(root / table / f"{task.name}.parquet", task.group.folder, place)
    files = {table: find_table(root, table, task.name) for table in CORE_TABLES}
    refuse_replacing_source(data, [file for own in files.values() for file in own], task.group.folder)
    foreign = [
        str(file)
        for table, own in files.items()
        if own and not draft.plan.overwrite
        if table_hash(table, own) not in (data.hashes[table], (built and built.hashes.get(table)) or "")
        for file in own
    ]
    if foreign:
        raise NanospecError(
            f"the source gives other tables than those at hand, and {some_of(foreign)} would be lost: "
            "it was edited by hand, or nanospec did not build it. To replace it, pass --overwrite. "
            "To keep an edit, first write it under the source's `corrections`"
        )
    return [file for own in files.values() for file in own]


def refuse_replacing_source(data: TaskData, replaced: Iterable[Path], group_folder: Path) -> None:
    places = {path.resolve() for path in replaced}
    for file in (file for files in data.files.values() for file in files if file.resolve() in places):
        raise NanospecError(
            f"{file} is the source, and would be replaced by what is cut from it. Move the source elsewhere; "
            "or, to keep the tables as they are, give the task no `source` "
            f"and run `{command_line('sync', group_folder)}`"
        )
