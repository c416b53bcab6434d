"""The validation rules. They are pure functions that read no files. Importing a module here registers its rules."""

from __future__ import annotations

from nanospec.core.errors import NanospecError
from nanospec.core.wording import choose_from
from nanospec.validators import (  # noqa: F401
    claims,
    corrections,
    declared,
    examples,
    first_build,
    groups,
    integrity,
    languages,
    lists,
    locks,
    measured,
    members,
    positives,
    profiles,
    prose,
    rankings,
    runs,
    saved_runs,
    settings,
    sources,
    typed_figures,
)
from nanospec.validators.registry import RULES, Rule

_TOPICS = (
    "Spec files",
    "Settings",
    "Figures",
    "Prose",
    "Sources",
    "Data files",
    "Data",
    "Stored lists",
    "Locks",
    "Baselines",
    "Runs",
    "Pages",
    "Changes",
)


def rules(name: str | None = None) -> list[Rule]:
    """List every rule by topic, or only the rule that is named."""
    if name is None:
        order = list(dict.fromkeys([*_TOPICS, *sorted(rule.topic for rule in RULES.values())]))
        return sorted(RULES.values(), key=lambda rule: (order.index(rule.topic), rule.name))
    if name not in RULES:
        raise NanospecError(f"no rule is named `{name}`; {choose_from(name, sorted(RULES))}")
    return [RULES[name]]
