"""The steps of `build`: it makes tables and lists, and checks them against the figures and the lock."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from nanospec.core.errors import InputError, NanospecError, UnavailableError
from nanospec.core.findings import Finding
from nanospec.core.report import Report, Result
from nanospec.pipeline.built_tables import pool_of
from nanospec.pipeline.derivation import derive
from nanospec.pipeline.draft import Plan
from nanospec.pipeline.loaded_task import LoadedTask
from nanospec.pipeline.pins import source_reader
from nanospec.pipeline.source_differences import source_differences
from nanospec.pipeline.updates import is_skeleton
from nanospec.pipeline.validation import check_against_data
from nanospec.sources.access import NotAtHandError
from nanospec.spec import migration
from nanospec.spec.tasks import Task
from nanospec.spec.yaml.editing import Edit
from nanospec.tables.measure import measure_counts
from nanospec.tables.roots import build_root
from nanospec.validators.locks import lock_findings
from nanospec.validators.registry import task_rules


@dataclass(frozen=True)
class BuiltTask:
    """`root` holds the task's tables. `dropped` is what was left out of its source, by reason."""

    task: str
    root: Path
    dropped: dict[str, int]


@dataclass
class BuildReport(Report):
    """`tasks` counts those that have a source. `written` are tables and lists; `edits` are those of specs."""

    built: list[BuiltTask] = field(default_factory=list)
    written: list[Path] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)

    def to_dict(self) -> dict[str, object]:
        return super().to_dict() | {
            "built": [vars(each) | {"root": each.root.as_posix()} for each in self.built],
            "written": [path.as_posix() for path in self.written],
            "edits": [{"file": edit.path.as_posix(), "diff": edit.diff} for edit in self.edits],
        }


def lacks_something(task: Task) -> bool:
    """Whether `build` may have to add a figure or a pin to the task's spec."""
    unpinned = task.spec.source and not all(file.sha256 for file in task.spec.source.files.values())
    return bool(unpinned) or is_skeleton(task) or any(name not in task.spec.profiles for name in task.subsets)


def build_task(loaded: LoadedTask, plan: Plan) -> tuple[Task, BuildReport]:
    """Builds one task and returns it updated. A failure leaves the repository unchanged."""
    report = BuildReport()
    try:
        return (_build if plan.writes else _compare_with_source)(loaded, plan, report), report
    except InputError as error:
        report.findings += error.attributed(loaded.task.id)
        report.results.append(Result(loaded.task.id, None, "data", "not_run", reason="see the findings"))
    except NanospecError as error:
        _fail(report, loaded.task, None, str(error), excused=plan.access.offline and isinstance(error, NotAtHandError))
    return loaded.task, report


def not_built(loaded: LoadedTask) -> tuple[Task, BuildReport]:
    return loaded.task, BuildReport(
        results=[Result(loaded.task.id, None, "data", "not_run", reason=str(loaded.origin))]
    )


def _build(loaded: LoadedTask, plan: Plan, report: BuildReport) -> Task:
    task = loaded.task
    if not is_skeleton(task) and (stale := Report(lock_findings(task)).errors):
        raise InputError(stale)
    draft = derive(LoadedTask(task, build_root(task), loaded.options), plan)
    if draft.source_error or not draft.from_source:
        raise draft.source_error or UnavailableError("it has no source")
    built = draft.finished(loaded)
    for name, reason in draft.unbuilt.items():
        _fail(report, task, name, reason, excused=built.task.subsets[name].recipe is None)
    names = [name for name in draft.chosen if name not in draft.unbuilt]
    report.results += check_against_data(built, names)
    built.note(task_rules.only("tokens-of-another-language").run(task.id, built.task))
    if built.report.errors:
        return task
    if migration.changes_to_write(task):
        draft.save_files()
    else:
        draft.save()
    report.built.append(BuiltTask(task.id, built.data.root, draft.from_source.record.dropped))
    report.written, report.edits = [*draft.cached, *draft.files], draft.edits
    return draft.task


def _compare_with_source(loaded: LoadedTask, plan: Plan, report: BuildReport) -> Task:
    task = loaded.task
    given = source_reader(task, plan.access).read(pool_of(task, plan, loaded.options)).data
    try:
        findings, measured = list(source_differences(task, loaded.data, given)), measure_counts(loaded.data)
    except UnavailableError as error:
        place, measured = task.document.locate("source"), {}
        findings = [Finding("differs-from-source", f"{task.id}: {error}", place, "run `nanospec build`", task=task.id)]
    report.include(
        Report(findings, [Result(task.id, None, "source", "mismatch" if findings else "match", measured={**measured})])
    )
    return task


def _fail(report: Report, task: Task, subset: str | None, reason: str, excused: bool) -> None:
    report.results.append(Result(task.id, subset, "lists" if subset else "data", "not_run", reason=reason))
    if not excused:
        subject = f"`{subset}` of {task.id}" if subset else task.id
        report.problem = report.problem or f"{subject} could not be built: {reason}"
