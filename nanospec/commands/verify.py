"""`verify`: runs the configs that `generate` would write, and compares with the declared profiles."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import product

from nanospec.baselines.runner import RunOptions
from nanospec.benchmark.jobs import run_on_data
from nanospec.benchmark.recording import update_records
from nanospec.benchmark.verification import skipped, verify_task
from nanospec.commands.validate import usable_specs
from nanospec.core.errors import InputError, NanospecError
from nanospec.core.findings import Finding
from nanospec.core.report import Report
from nanospec.spec.loader import Paths, Specs, StrPath
from nanospec.spec.tasks import Group, Task
from nanospec.spec.yaml.parsing import choose_from
from nanospec.tables.roots import checked_data_folder
from nanospec.validators.rankings import ranking_rules
from nanospec.validators.waivers import stale_waivers

_FEW_TASKS = 3


def verify(
    paths: Paths = "specs",
    *,
    data: StrPath | None = None,
    subsets: str | Iterable[str] = (),
    strict: bool = False,
    cache: bool = True,
    fuse_stored: bool = False,
    trust_remote_code: bool = False,
    record: bool = False,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Report:
    """Rescore stored lists and rerun recipes. With `record`, write what held to each group's verified.json."""
    data_folder = checked_data_folder(data)
    try:
        specs = usable_specs(paths)
    except InputError as error:
        return Report(list(error.findings), problem="nothing was verified, because the specs have errors")
    wanted = _known_subsets([subsets] if isinstance(subsets, str) else list(subsets), specs.tasks)
    options = RunOptions(cache, trust_remote_code, fuse_stored, brief=len(specs.tasks) <= _FEW_TASKS)
    report = Report(tasks=len(specs.tasks), strict=strict)
    work = {task: partial(verify_task, wanted, options, record, task) for task in specs.tasks}
    outcomes, report.problem = run_on_data(
        work, partial(skipped, wanted), "Verifying", data=data_folder, jobs=jobs, scheduler=scheduler
    )
    for task in specs.tasks:
        report.include(outcomes[task].report)
    report.findings += _stale_waivers(specs, report)
    if all(result.status == "not_run" for result in report.results):
        report.problem = report.problem or "no baseline check could run; each result gives its reason"
    for group in specs.groups if record else ():
        update_records(group, {task: outcome.records for task, outcome in outcomes.items()})
    return report


def _stale_waivers(specs: Specs, report: Report) -> Iterator[Finding]:
    reran = {(result.task, result.subset) for result in report.results if result.check == "rerun" and result.measured}
    owners: list[Task | Group] = [*specs.whole_groups, *specs.tasks]
    for owner in (owner for owner in owners if owner.spec.waivers):
        tasks = {task.id: task for task in (owner.tasks if isinstance(owner, Group) else [owner])}
        not_rerun = {name for task in tasks.values() for name in task.subsets if (task.id, name) not in reran}
        waived = [each for each in report.waived if each.finding.task in tasks]
        yield from stale_waivers(owner, waived, ranking_rules.names, set(product(ranking_rules.names, not_rerun)))


def _known_subsets(wanted: list[str], tasks: list[Task]) -> list[str]:
    known = dict.fromkeys(name for task in tasks for name in task.subsets)
    for name in wanted:
        if name not in known:
            raise NanospecError(f"none of the selected tasks has a subset `{name}`; {choose_from(name, known)}")
    return wanted
