"""Applies the specs' waivers to findings, and finds those that no longer apply."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Set

from nanospec.core.findings import Finding
from nanospec.core.report import Report, Waived
from nanospec.spec.models import Waiver
from nanospec.spec.tasks import Group, Task
from nanospec.validators.registry import RULES

# A rule that did not run, and the subset for which it did not (None: for any).
Skipped = Set[tuple[str, str | None]]


def _covers(waiver: Waiver, finding: Finding) -> bool:
    return waiver.rule == finding.rule and waiver.subset in (None, finding.subset) and RULES[finding.rule].waivable


def apply_waivers(owner: Task | Group, findings: Iterable[Finding]) -> Report:
    """A task's findings are covered by its group's waivers too."""
    waivers = owner.spec.waivers + (owner.group.spec.waivers if isinstance(owner, Task) else [])
    report = Report()
    for finding in findings:
        if waiver := next((waiver for waiver in waivers if _covers(waiver, finding)), None):
            report.waived.append(Waived(finding, waiver.reason))
        else:
            report.findings.append(finding)
    return report


def stale_waivers(owner: Task | Group, waived: list[Waived], rules: Set[str], skipped: Skipped) -> Iterator[Finding]:
    """The owner's waivers of `rules` that covered nothing, although their rule was not skipped."""
    for index, waiver in enumerate(owner.spec.waivers):
        if waiver.rule not in rules or not RULES[waiver.rule].waivable:
            continue
        if any(
            name == waiver.rule and (None in (subset, waiver.subset) or subset == waiver.subset)
            for name, subset in skipped
        ):
            continue
        if not any(_covers(waiver, each.finding) for each in waived):
            yield Finding(
                "stale-waiver",
                f"`{waiver.rule}` finds nothing here, so its waiver no longer applies",
                owner.document.locate("waivers", index, "rule"),
                "remove the waiver",
                task=owner.id if isinstance(owner, Task) else None,
            )
