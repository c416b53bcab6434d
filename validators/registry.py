"""A rule is one function: its docstring is its explanation, and it yields a Problem for each fault."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Generic, ParamSpec

from nanospec.core.findings import Finding, Location, Severity

if TYPE_CHECKING:
    from nanospec.spec.tasks import Collection, Group, Owner, Task
    from nanospec.tables.dataset import TaskData
    from nanospec.validators.lists import StoredSubset
    from nanospec.validators.profiles import DeclaredProfile

P = ParamSpec("P")


@dataclass(frozen=True)
class Rule:
    """`name` is stable across releases. `topic` says what the rule reads."""

    name: str
    topic: str
    severity: Severity
    explanation: str
    waivable: bool = True


@dataclass(frozen=True)
class Problem:
    """A fault that a rule found. `severity` overrides the rule's, and `count` is how often the fault occurs."""

    message: str
    location: Location
    help: str | None = None
    subset: str | None = None
    count: int = 1
    severity: Severity | None = None

    def as_finding(self, rule: str, task: str | None) -> Finding:
        severity = self.severity or RULES[rule].severity
        return Finding(rule, self.message, self.location, self.help, severity, task, self.subset, self.count)


RULES: dict[str, Rule] = {}


def declare(name: str, topic: str, explanation: str, severity: Severity = "error", *, waivable: bool = False) -> Rule:
    """Registers a rule. Call it directly for a finding that comes from other code than a rule function."""
    if name in RULES:
        raise ValueError(f"the rule {name} is declared twice")
    RULES[name] = Rule(name, topic, severity, " ".join(inspect.cleandoc(explanation).split()), waivable)
    return RULES[name]


class RuleSet(Generic[P]):
    """The rules that take the same arguments. Use an instance as a decorator."""

    def __init__(self, topic: str) -> None:
        self.topic = topic
        self._checks: list[tuple[Rule, Callable[P, Iterable[Problem]]]] = []

    def __call__(
        self, name: str, severity: Severity = "error", *, waivable: bool = True
    ) -> Callable[[Callable[P, Iterable[Problem]]], Callable[P, Iterable[Problem]]]:
        def register(check: Callable[P, Iterable[Problem]]) -> Callable[P, Iterable[Problem]]:
            self._checks.append((declare(name, self.topic, check.__doc__ or "", severity, waivable=waivable), check))
            return check

        return register

    def only(self, *names: str) -> RuleSet[P]:
        chosen: RuleSet[P] = RuleSet(self.topic)
        chosen._checks = [(rule, check) for rule, check in self._checks if rule.name in names]
        return chosen

    def run(self, task: str | None, /, *args: P.args, **kwargs: P.kwargs) -> list[Finding]:
        """The findings of every rule in the set, attributed to the task with this id."""
        return [
            problem.as_finding(rule.name, task) for rule, check in self._checks for problem in check(*args, **kwargs)
        ]


catalogue_rules: RuleSet[[list[Group], list[Collection]]] = RuleSet("Settings")
setting_rules: RuleSet[[Task | Group]] = RuleSet("Settings")
collection_rules: RuleSet[[Collection, list[Group]]] = RuleSet("Settings")
task_rules: RuleSet[[Task]] = RuleSet("Figures")
profile_rules: RuleSet[[DeclaredProfile]] = RuleSet("Figures")
group_rules: RuleSet[[Group]] = RuleSet("Figures")
prose_rules: RuleSet[[Owner]] = RuleSet("Prose")
lock_rules: RuleSet[[Task]] = RuleSet("Locks")
sync_rules: RuleSet[[Task]] = RuleSet("Locks")
integrity_rules: RuleSet[[TaskData]] = RuleSet("Data")
data_rules: RuleSet[[Task, TaskData]] = RuleSet("Data")
list_rules: RuleSet[[StoredSubset]] = RuleSet("Stored lists")
list_figure_rules: RuleSet[[StoredSubset]] = RuleSet("Stored lists")
list_hash_rules: RuleSet[[StoredSubset]] = RuleSet("Stored lists")
