"""Checks the numbers that are typed into prose against the figures."""

from __future__ import annotations

from collections.abc import Iterator

from nanospec.prose.mismatches import KnownFigures, UnmatchedNumber
from nanospec.prose.placeholders import MOST_REPORTED, locate_in_passage
from nanospec.prose.typed_numbers import TypedNumber, typed_numbers
from nanospec.spec.tasks import Owner
from nanospec.spec.yaml.document import KeyPath
from nanospec.validators.registry import Problem, prose_rules

_WAIVE = "If the number is about something else, waive the rule"


@prose_rules("unmatched-figure")
def unmatched_figure(owner: Owner) -> Iterator[Problem]:
    """A number typed into `description`, `prose` or a training note matches no figure of the task or its group, and no
    gap between two profiles. It is an error if it looks like a score (0.9618). It is a warning if it looks like a mean,
    a share, a count or a score out of 100 (35.78, 43%, "200 queries", "71.2 nDCG@10"), or if it equals another figure
    than the one that its words name. Warnings are skipped for numbers that describe the task's source. Pages mark the
    number, and give the spec's figure beside it. Waive the rule if the prose quotes a score from elsewhere."""
    figures = KnownFigures(owner)
    found: dict[tuple[KeyPath, UnmatchedNumber], TypedNumber] = {}
    for number in typed_numbers(owner):
        if len(found) < MOST_REPORTED and (fault := figures.mismatch_in(number)):
            found.setdefault((number.path, fault), number)
    for (path, (subject, name, severity)), number in found.items():
        remedy = f"name the figure with a placeholder; the nearest is {{{{ {name} }}}}, which is {figures.named[name]}"
        place = locate_in_passage(owner, path, number.text, number.start, number.end)
        yield Problem(subject.format(".".join(map(str, path))), place, f"{remedy}. {_WAIVE}", severity=severity)
