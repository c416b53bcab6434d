"""Checks the settings file beside a run against the task, and against the system's other runs."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nanospec.core.findings import Location
from nanospec.core.wording import listed, quoted
from nanospec.spec.base import digest_of
from nanospec.spec.recipes import VARIANT_KEYS
from nanospec.spec.tasks import Task
from nanospec.tables.dataset import TaskData
from nanospec.validators.registry import Problem, RuleSet

_FIRST_STAGE = ("first_stage", "first_stage_model")
_DECIDE_SCORES = ("kind", "recipe", "subset", *_FIRST_STAGE, "max_length", "similarity", "precision", *VARIANT_KEYS)
_MAY_VARY_BY_TASK = {"query_prompt", "query_prompt_name", "document_prompt", "document_prompt_name", *_FIRST_STAGE}


@dataclass(frozen=True)
class SavedSettings:
    """The `values` of a settings `file`, which are empty if it is damaged.

    `is_current` is false if the run has changed since the settings were saved.
    """

    values: Mapping[str, Any]
    file: Path
    is_current: bool = True

    def part(self, key: str) -> dict[str, Any]:
        return found if isinstance(found := self.values.get(key), dict) else {}

    @property
    def system(self) -> dict[str, Any]:
        """The system's settings. `evaluate` saves them under `system`, while `run` saves only the subset's name."""
        return self.part("system") or ({"recipe": self.values["subset"]} if "subset" in self.values else {})


def differing_settings(one: Mapping[str, Any], other: Mapping[str, Any]) -> list[str]:
    """The settings in which two systems differ. A model is identified by its weights, if they are known."""
    keys = ["weights"] if one.get("weights") and other.get("weights") else ["model", "revision", "name"]
    keys += ["depth"] if one.get("kind") == "reranker" else []
    for text, name in (("query_prompt", "query_prompt_name"), ("document_prompt", "document_prompt_name")):
        keys.append(name if any(each.get(name) and each.get(text) is None for each in (one, other)) else text)
    return [key for key in (*keys, *_DECIDE_SCORES) if (one.get(key) or None) != (other.get(key) or None)]


def mteb_name(task: Task, data: TaskData, graded: bool) -> str:
    """A task's name in MTEB, which ends in a hash of its content. Saved predictions bear it, so it must stay stable."""
    # The None is where earlier releases put a reranking's candidates. It keeps the names that they gave.
    content = digest_of([data.hashes, data.whole_grades(graded), None, task.exclude_self_matches])
    return f"{task.group.name}.{task.name}.{content.removeprefix('sha256:')[:8]}"


def _is_named_for_other_content(file: Path, task: Task, data: TaskData) -> bool:
    start = re.escape(f"{task.group.name}.{task.name}")
    named = re.match(rf"({start}\.[0-9a-f]{{8}})([._].+)?_predictions\.json", file.name)
    return named is not None and all(named[1] != mteb_name(task, data, graded) for graded in (False, True))


task_settings_rules: RuleSet[[SavedSettings, Task, TaskData]] = RuleSet("Runs")
system_settings_rules: RuleSet[[Sequence[SavedSettings]]] = RuleSet("Runs")


@task_settings_rules("run-of-another-task", waivable=False)
def run_of_another_task(saved: SavedSettings, task: Task, data: TaskData) -> Iterator[Problem]:
    """A run's settings file names another task, another version of the task, or other tables; or MTEB's
    predictions have the hash of other tables in their name. The run's figures would not be comparable, so it is not
    scored. If the run was changed after its settings were saved, this is a warning."""
    values, hashes = saved.values, saved.part("hashes")
    if values.get("task", task.id) != task.id:
        made_on = f"{quoted(str(values['task']))}, not on {task.id}"
    elif values.get("version") not in (None, task.spec.version, str(task.spec.version)):
        made_on = f"version {values['version']} of {task.id}, which is now at version {task.spec.version}"
    elif other := [table for table, own in data.hashes.items() if hashes.get(table, own) != own]:
        made_on = f"other tables than {task.id} has now: its {listed(other)} changed"
    elif _is_named_for_other_content(saved.file, task, data):
        made_on = f"other tables than {task.id} has now, whose name in MTEB is {mteb_name(task, data, False)}"
    else:
        return
    if saved.is_current:
        remedy = "make the run again on this task, or score it with the specs and the data that it was made on"
        yield Problem(f"the run was made on {made_on}", Location(saved.file), remedy)
    else:
        message = f"these settings are of a run on {made_on}. The run has changed since, so they may not be its own"
        remedy = "if it is a new run, delete this file; otherwise make the run again"
        yield Problem(message, Location(saved.file), remedy, severity="warning")


@task_settings_rules("run-settings-damaged", "warning", waivable=False)
def run_settings_damaged(saved: SavedSettings, task: Task, data: TaskData) -> Iterator[Problem]:
    """A run's settings file is empty, or is not valid JSON. The run is scored, but it may be of another version of the
    task, or of another system than the runs beside it."""
    if not saved.values:
        message = (
            f"these settings cannot be read, so it is not known whether the run was made on {task.id} as it is now"
        )
        yield Problem(message, Location(saved.file), "restore the file, or make the run again with --overwrite")


@system_settings_rules("runs-of-two-systems", waivable=False)
def runs_of_two_systems(saved: Sequence[SavedSettings]) -> Iterator[Problem]:
    """The settings files show that runs given as one system were made with different models, weights or settings. Their
    mean would be meaningless, so none is scored. Runs of one model with the same `--name` may differ in their prompts,
    since instructions differ by task, and in the files that they reranked."""
    known = [each for each in saved if each.is_current and each.system]
    for each in known[1:]:
        first, own = known[0].system, each.system
        same_name = own.get("name") and own.get("name") == first.get("name")
        if keys := [key for key in differing_settings(first, own) if not (same_name and key in _MAY_VARY_BY_TASK)]:
            differences = listed(f"{key} ({first.get(key)!r} and {own.get(key)!r})" for key in keys[:3])
            message = f"this run and that of {known[0].file} are of two systems, which differ in {differences}"
            remedy = "keep each system's runs in a folder of its own"
            if _MAY_VARY_BY_TASK.issuperset(keys):
                remedy += "; if that is meant to differ by task, evaluate each with the same --name"
            yield Problem(message, Location(each.file), remedy)
            return
