"""The steps of `check`: it compares everything that is committed with what the pipeline gives."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial

from nanospec.core.errors import InputError, UnavailableError
from nanospec.core.findings import Finding
from nanospec.core.parallel import Failure, guarded
from nanospec.core.report import Report, Result, Status
from nanospec.pipeline.derivation import derive
from nanospec.pipeline.draft import Draft, Plan
from nanospec.pipeline.loaded_task import LoadedTask
from nanospec.pipeline.locking import lock_differences, stale_value
from nanospec.pipeline.validation import validate_task
from nanospec.pipeline.verification import Verified, verify_task, with_waived
from nanospec.spec.digests import varies_with_machine
from nanospec.spec.tasks import Task
from nanospec.tables.built import is_in_cache
from nanospec.tables.hashes import hash_lists
from nanospec.validators.registry import sync_rules


@dataclass
class Checked:
    """`results` are those of the data, the lists and the source. `unread` says why the source could not be read."""

    results: list[Result]
    verified: Verified = field(default_factory=Verified)
    unread: str | None = None


def check_as_stored(loaded: LoadedTask) -> Checked:
    """Runs the checks that need no source and no engine."""
    results = validate_task(loaded)
    loaded.note(_absent_local_data(loaded.task, results))
    if not loaded.report.errors:
        loaded.note(sync_rules.run(loaded.task.id, loaded.task))
    return Checked(results)


def check_task(loaded: LoadedTask, plan: Plan) -> Checked:
    """Checks one task. A stale lock is not reported if another error explains it."""
    task, draft, unread = loaded.task, None, None
    try:
        draft = derive(loaded, plan)
        loaded, unread = draft.finished(loaded), str(draft.source_error) if draft.source_error else None
    except InputError as error:
        if all(finding.rule == "source-outside-repository" for finding in error.findings):
            unread = f"{error.findings[0].message}; {error.findings[0].help}"
        else:
            loaded.note(error.attributed(task.id))
    checked = replace(check_as_stored(loaded), unread=unread)
    checked.results += _source_results(loaded, draft, checked)
    if draft and draft.from_source and not task.group.on_hub and (draft.edits or not task.lock.built):
        reason = "the tables cannot be checked without a pinned source and a lock; run `nanospec sync`"
        checked.results.append(Result(task.id, None, "lock", "not_run", reason=reason))
    verified = guarded(partial(verify_task, loaded, record=bool(task.lock.records)))
    if isinstance(verified, Failure):  # a baseline that crashes does not cost what the rules found
        loaded.report.problem = f"{task.id} could not be finished: {verified.reason}"
        verified = verify_task(LoadedTask(task, verified.reason))
    checked.verified = replace(verified, results=with_waived(task, verified.results) + _uncompared(task, verified))
    for results in (checked.results, checked.verified.results):
        results[:] = [_with_cause(each, draft) for each in results]
    if draft and not loaded.report.errors and Report(results=checked.verified.results).ok:
        loaded.note(
            [
                *lock_differences(task, draft.measured_lock),
                *_stale_records(task, loaded, verified),
                *_other_lists(loaded),
            ]
        )
    return checked


def _absent_local_data(task: Task, results: list[Result]) -> Iterator[Finding]:
    """The tables, and the locked lists, that a group with a local folder must have."""
    for result in results if task.group.local_folder else ():
        if not result.measured and (result.subset is None or result.subset in task.lock.hashes):
            what = f"the locked lists of `{result.subset}`" if result.subset else "the tables"
            place = task.locate_in_lock("subsets", result.subset) if result.subset else task.document.locate("name")
            message = f"{what} of {task.id} are declared as local, but were not checked: {result.reason}"
            yield Finding(
                "absent-data", message, place, "restore them or run `nanospec sync`, and commit them", task=task.id
            )


def _source_results(loaded: LoadedTask, draft: Draft | None, checked: Checked) -> list[Result]:
    """Tables in the cache lie under the digest of their source, so they need no other proof."""
    task = loaded.task
    if not (task.spec.source and checked.results[0].measured) or (checked.unread and is_in_cache(loaded.data.root)):
        return []
    if checked.unread:
        return [Result(task.id, None, "source", "not_run", reason=checked.unread)]
    differs = not draft or any(each.rule == "differs-from-source" for each in loaded.report.errors)
    status: Status = "mismatch" if differs else "match"
    return [
        Result(
            task.id,
            None,
            "source",
            status,
            measured=checked.results[0].measured,
            reason="see the findings" if differs else None,
        )
    ]


def _with_cause(result: Result, draft: Draft | None) -> Result:
    """Lists are absent from the cache because they could not be built."""
    is_unbuilt = (
        draft and result.subset in draft.unbuilt and result.check in ("lists", "rescore") and not result.measured
    )
    return replace(result, reason=draft.unbuilt[str(result.subset)]) if draft and is_unbuilt else result


def _uncompared(task: Task, verified: Verified) -> list[Result]:
    reason = "it was recorded on the Hub's tables and is checked on a rebuilt copy, or the reverse"
    return [
        Result(task.id, name, "record", "not_run", reason=reason)
        for name, record in task.lock.records.items()
        if (fresh := verified.records.get(name)) and fresh.rebuilt != record.rebuilt
    ]


def _stale_records(task: Task, loaded: LoadedTask, verified: Verified) -> Iterator[Finding]:
    if not task.lock.records:
        return
    from nanospec.pipeline.record_checks import record_findings, statistics_findings

    yield from statistics_findings(task)
    for name, record in task.lock.records.items():
        fresh, possible = verified.records.get(name), {each.check for each in verified.results if each.subset == name}
        if fresh and fresh.rebuilt == record.rebuilt:
            possible -= {"rescore"} if is_in_cache(loaded.data.root) else set()
            yield from record_findings(loaded, name, record, fresh)
        for check in record.checks.keys() - possible:
            yield stale_value(task, ("subsets", name, "record", "checks"), check, "no such check")


def _other_lists(loaded: LoadedTask) -> Iterator[Finding]:
    """Lists that nanospec built the same on every machine are what the same packages give now, id for id."""
    task = loaded.task
    for name, locked in task.lock.subsets.items():
        if locked.inputs and locked.hash and task.maker_of(name) == name and not varies_with_machine(task, name):
            with contextlib.suppress(UnavailableError):
                ranking = loaded.ranking(name)
                if ranking.versions == locked.versions and (content := hash_lists(ranking.lists)) != locked.hash:
                    yield stale_value(task, ("subsets", name, "hash"), locked.hash, content)
