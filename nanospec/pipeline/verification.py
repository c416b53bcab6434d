"""The steps of `verify`: the checks of each profile, and the record of those that held."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from nanospec.core.errors import UnavailableError
from nanospec.core.report import Report, Result
from nanospec.core.wording import command_line
from nanospec.pipeline.loaded_task import LoadedTask
from nanospec.pipeline.profile_checks import ProfileChecks
from nanospec.pipeline.recording import record_of
from nanospec.scoring.comparison import declared_figures, mismatches
from nanospec.spec.lock import Outcomes, Record
from nanospec.spec.tasks import Task
from nanospec.validators.registry import list_hash_rules, list_rules
from nanospec.validators.waivers import is_waived

SPECS_HAVE_ERRORS = "nothing was verified, because the specs have errors"
# Scores that hold on other data than the declared verify nothing.
_OTHER_DATA = "count-mismatch", "hash-mismatch"


@dataclass
class Verified:
    """`records` has each subset that was checked: what held, or None if anything was wrong."""

    results: list[Result] = field(default_factory=list)
    records: dict[str, Record | None] = field(default_factory=dict)
    has_data: bool = False


def verify_task(loaded: LoadedTask, subsets: Sequence[str] | None = None, record: bool = False) -> Verified:
    """`subsets` are those to check; without, all of them."""
    task, verified = loaded.task, Verified(has_data=not isinstance(loaded.origin, str))
    for name in task.subsets if subsets is None else subsets:
        checks = ProfileChecks(loaded, name)
        try:
            loaded.check_data()
            if loaded.scorable and name not in task.spec.profiles:
                raise UnavailableError(
                    f"the task declares no profile for it; run `{command_line('sync', task.document.path)}`"
                )
        except UnavailableError as error:
            verified.results += checks.none(str(error))
            continue
        results = checks.all()
        with contextlib.suppress(UnavailableError):  # `rescore` says so, and stands for the rules on their figures
            loaded.check_lists(name, list_rules, list_hash_rules)
        verified.results += results
        if record and any(result.status != "not_run" for result in results):
            verified.records[name] = _record_if_sound(checks, results)
    if not verified.results:
        reason = (
            "the task has none of the subsets that were asked for"
            if task.subsets
            else "the task has no subsets; declare one"
        )
        verified.results.append(Result(task.id, None, "rerun", "not_run", reason=reason))
    return verified


def _record_if_sound(checks: ProfileChecks, results: list[Result]) -> Record | None:
    loaded, name = checks.loaded, checks.name
    own = Report([finding for finding in loaded.report.findings if finding.subset == name], results)
    other_data = any(finding.rule in _OTHER_DATA for finding in loaded.check_data().errors)
    if other_data or not (loaded.check_tables().ok and own.ok):
        return None
    if results[0].holds and not loaded.stored(name).is_shared:
        own.results = results[1:]
    record = record_of(loaded, own, checks.versions)
    return record.but(outcomes=_outcomes(checks, record))


def _outcomes(checks: ProfileChecks, record: Record) -> Outcomes | None:
    """Of the stored lists where they give the figures, and else of the rerun's."""
    from nanospec.pipeline.outcomes import by_query, with_what_a_rerun_shows

    loaded, name = checks.loaded, checks.name
    if not record.checks.keys() & {"rescore", "rerun"}:
        return None
    lists = loaded.stored(name).stored if "rescore" in record.checks else checks.settled or loaded.ranking(name)
    outcomes = by_query(loaded, name, lists.lists)
    return with_what_a_rerun_shows(outcomes, loaded, name) if "rerun" in record.checks else outcomes


def with_waived(task: Task, results: Iterable[Result]) -> list[Result]:
    """Marks a mismatch as `waived` if all its wrong scores are waived. That does not count as passed."""

    def is_excused(result: Result) -> bool:
        name = str(result.subset)
        wrong = mismatches(declared_figures(task.spec.profiles.get(name)), result.measured)
        return bool(wrong) and all(
            is_waived(task, "score-mismatch", name, ("profiles", name, each.key)) for each in wrong
        )

    return [
        replace(each, status="waived") if each.status == "mismatch" and is_excused(each) else each for each in results
    ]


def gathered(outcomes: Iterable[Verified], *, may_be_none: bool = False) -> Report:
    """With `may_be_none`, it is no problem that nothing ran where no task had data and a subset to run."""
    outcomes = list(outcomes)
    results = [result for outcome in outcomes for result in outcome.results]
    could_run = not may_be_none or any(each.has_data and each.results[0].subset for each in outcomes)
    nothing_ran = could_run and all(result.status == "not_run" for result in results)
    return Report(
        [], results, problem="no baseline check could run; each result gives its reason" if nothing_ran else None
    )
