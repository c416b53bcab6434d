"""Applies the specs' waivers to findings, and finds those that no longer apply."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from decimal import Decimal

from nanospec.core.findings import Finding, Location
from nanospec.core.report import Report, Waived
from nanospec.spec.base import digest_of
from nanospec.spec.models import Waiver, figures_in
from nanospec.spec.tasks import Owner, Task, waivers_of
from nanospec.spec.yaml.document import KeyPath
from nanospec.spec.yaml.parsing import dotted
from nanospec.validators.registry import RULES

RULE_OF_SECTION = {
    "counts": "count-mismatch",
    "positives_per_query": "positives-mismatch",
    "mean_chars": "length-mismatch",
    "length_spread": "length-mismatch",
}
_FIGURES = (*RULE_OF_SECTION, "profiles", "hashes", "totals")
_PROFILE_RULES = "score-mismatch", "list-count-mismatch"


def _covers(waiver: Waiver, finding: Finding) -> bool:
    is_meant = waiver.subset in (None, finding.subset) and waiver.names(finding.location.keys)
    return waiver.rule == finding.rule and is_meant and RULES[finding.rule].waivable


def _name_in_lock(waiver: Waiver) -> str:
    """The waiver's key in the lock. It depends on the reason, so that a new reason can excuse a new value."""
    return " ".join(filter(None, (waiver.rule, waiver.subset, waiver.figure, digest_of(waiver.reason)[-8:])))


def waived_figures(task: Task) -> dict[str, dict[str, str]]:
    """The figures that each waiver could excuse, for the lock. A waiver that is already recorded keeps its values."""

    def could_excuse(waiver: Waiver, path: KeyPath) -> bool:
        rules = _PROFILE_RULES if path[0] == "profiles" else (RULE_OF_SECTION[str(path[0])],)
        is_on_figures = waiver.rule in rules or RULES[waiver.rule].topic == "Figures"
        return is_on_figures and waiver.names(path) and (path[0] != "profiles" or waiver.subset in (None, path[1]))

    now = {
        _name_in_lock(waiver): {
            dotted(path): str(figure) for path, figure in figures_in(task.spec).items() if could_excuse(waiver, path)
        }
        for waiver in waivers_of(task)
    }
    return {name: task.lock.waivers.get(name, figures) for name, figures in now.items() if figures}


def _recorded_otherwise(owner: Owner, waiver: Waiver, keys: KeyPath) -> str | None:
    """The value that the waiver was recorded for, if the figure has another now."""
    recorded = owner.lock.waivers.get(_name_in_lock(waiver), {}).get(dotted(keys)) if isinstance(owner, Task) else None
    now = figures_in(owner.spec).get(keys) if recorded else None
    return recorded if recorded and now is not None and Decimal(recorded) != now else None


def _with_waiver_offered(finding: Finding) -> Finding:
    keys = finding.location.keys
    if not (keys[1:] and keys[0] in _FIGURES and finding.severity == "error" and RULES[finding.rule].waivable):
        return finding
    subset = f" subset: {finding.subset}," if finding.subset else ""
    waiver = f"{{rule: {finding.rule},{subset} figure: {keys[-1]}, reason: …}}"
    return replace(finding, help=f"{finding.help}\nor, to keep it as it is, add to `waivers`: {waiver}")


def apply_waivers(owner: Owner, findings: Iterable[Finding]) -> Report:
    """Moves the findings that a waiver covers into `waived`. A task is also covered by its group's waivers."""
    waivers = waivers_of(owner) if isinstance(owner, Task) else owner.spec.waivers
    report = Report()
    for finding in findings:
        covering = [
            (each, _recorded_otherwise(owner, each, finding.location.keys))
            for each in waivers
            if _covers(each, finding)
        ]
        if waiver := next((waiver for waiver, other_value in covering if not other_value), None):
            report.waived.append(Waived(finding, waiver.reason))
        elif covering:
            remedy = f"the waiver excuses {covering[0][1]} and no other value; restore that, or give it a new `reason`"
            report.findings.append(replace(finding, help=remedy))
        else:
            report.findings.append(_with_waiver_offered(finding))
    return report


def is_waived(owner: Owner, rule: str, subset: str | None = None, keys: KeyPath = ()) -> bool:
    finding = Finding(rule, "", Location(owner.document.path, keys=keys), subset=subset)
    return bool(apply_waivers(owner, [finding]).waived)


def stale_waivers(owners: Iterable[Owner], report: Report) -> Iterator[Finding]:
    """Finds the waivers that covered nothing, although their rule ran on every task and subset that they apply to."""
    asked = {result.check for result in report.results}
    done = {(result.task, result.subset, result.check) for result in report.results if result.measured}

    def ran(topic: str, task: Task, subset: str | None) -> bool:
        names = [name for name in task.subsets if subset in (None, name)]
        if topic == "Baselines":
            return "rerun" in asked and all((task.id, name, "rerun") in done for name in names)
        if topic == "Stored lists":
            return ran("Data", task, None) and all((task.id, name, "lists") in done for name in names)
        return (
            (task.id, None, "data") in done if topic == "Data" else "data" in asked and topic not in ("Runs", "Changes")
        )

    for owner in (owner for owner in owners if owner.spec.waivers):
        tasks, own_id = ([owner], owner.id) if isinstance(owner, Task) else (owner.tasks, None)
        ids = {own_id, *(task.id for task in tasks)}
        waived = [each for each in (*(each.finding for each in report.waived), *report.findings) if each.task in ids]
        waived = [finding for finding in waived if finding.task or finding.location.file == owner.document.path]
        for index, waiver in enumerate(owner.spec.waivers):
            rule = RULES.get(waiver.rule)
            has_run = rule and rule.waivable and all(ran(rule.topic, task, waiver.subset) for task in tasks)
            if has_run and not any(_covers(waiver, finding) for finding in waived):
                message = f"`{waiver.rule}` finds nothing here, so its waiver no longer applies"
                place = owner.document.locate("waivers", index, "rule")
                yield Finding("stale-waiver", message, place, "remove the waiver", task=own_id)
