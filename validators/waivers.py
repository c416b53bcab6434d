"""Applies the specs' waivers to findings, and finds those that no longer apply."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

from nanospec.core.findings import Finding, Location
from nanospec.core.report import Report, Waived
from nanospec.spec.models import Waiver
from nanospec.spec.tasks import Owner, Task, waivers_of
from nanospec.spec.yaml.document import KeyPath
from nanospec.validators.registry import RULES

_FIGURES = "counts", "positives_per_query", "mean_chars", "length_spread", "profiles", "hashes", "totals"


def _covers(waiver: Waiver, finding: Finding) -> bool:
    is_meant = waiver.subset in (None, finding.subset) and waiver.names(finding.location.keys)
    return waiver.rule == finding.rule and is_meant and RULES[finding.rule].waivable


def _with_waiver_offered(finding: Finding) -> Finding:
    keys = finding.location.keys
    if not (keys[1:] and keys[0] in _FIGURES and finding.severity == "error" and RULES[finding.rule].waivable):
        return finding
    subset = f" subset: {finding.subset}," if finding.subset else ""
    waiver = f"{{rule: {finding.rule},{subset} figure: {keys[-1]}, reason: …}}"
    return replace(finding, help=f"{finding.help}\nor, to keep it as it is, add to `waivers`: {waiver}")


def apply_waivers(owner: Owner, findings: Iterable[Finding]) -> Report:
    """A task's findings are covered by its group's waivers too."""
    waivers = waivers_of(owner) if isinstance(owner, Task) else owner.spec.waivers
    report = Report()
    for finding in findings:
        if waiver := next((waiver for waiver in waivers if _covers(waiver, finding)), None):
            report.waived.append(Waived(finding, waiver.reason))
        else:
            report.findings.append(_with_waiver_offered(finding))
    return report


def is_waived(owner: Owner, rule: str, subset: str | None = None, keys: KeyPath = ()) -> bool:
    finding = Finding(rule, "", Location(owner.document.path, keys=keys), subset=subset)
    return bool(apply_waivers(owner, [finding]).waived)


def stale_waivers(owners: Iterable[Owner], report: Report) -> Iterator[Finding]:
    """The waivers that covered nothing, although the report shows that their rule ran on all that they speak of."""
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
        waived = [each.finding for each in report.waived if each.finding.task in ids]
        waived = [finding for finding in waived if finding.task or finding.location.file == owner.document.path]
        for index, waiver in enumerate(owner.spec.waivers):
            rule = RULES.get(waiver.rule)
            has_run = rule and rule.waivable and all(ran(rule.topic, task, waiver.subset) for task in tasks)
            if has_run and not any(_covers(waiver, finding) for finding in waived):
                message = f"`{waiver.rule}` finds nothing here, so its waiver no longer applies"
                place = owner.document.locate("waivers", index, "rule")
                yield Finding("stale-waiver", message, place, "remove the waiver", task=own_id)
