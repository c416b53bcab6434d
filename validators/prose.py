"""Checks the placeholders and the profile names in an author's prose."""

from __future__ import annotations

from collections.abc import Iterator

from nanospec.core.wording import choose_from
from nanospec.prose.placeholders import placeholder_findings
from nanospec.spec.tasks import Owner, Task
from nanospec.validators.registry import Problem, prose_rules


@prose_rules("unknown-placeholder", waivable=False)
def unknown_placeholder(owner: Owner) -> Iterator[Problem]:
    """A placeholder in `description`, `prose` or a training note names no declared figure, or is more than a name:
    placeholders have no calls, filters or arithmetic."""
    for finding in placeholder_findings(owner):
        yield Problem(finding.message, finding.location, finding.help)


@prose_rules("unused-prose")
def unused_prose(owner: Owner) -> Iterator[Problem]:
    """A paragraph under `prose.profiles` is for a profile that has no scores, so no page would show it."""
    if not owner.spec.prose:
        return
    tasks = [owner] if isinstance(owner, Task) else owner.tasks
    known = list(dict.fromkeys(name for task in tasks for name in task.spec.profiles if task.scores(name)))
    for name in owner.spec.prose.profiles:
        if name not in known:
            place = owner.document.locate("prose", "profiles", name, key=True)
            yield Problem(f"no profile is named `{name}`", place, choose_from(name, known), name)
