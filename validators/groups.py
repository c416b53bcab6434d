"""Checks a group's declared totals and scores against its tasks."""

from __future__ import annotations

from collections.abc import Iterator

from nanospec.core.wording import some_of
from nanospec.spec.figures import METRIC_LABELS, SCORE_DECIMALS, margin_of, shown_like
from nanospec.spec.recipes import Bm25sRecipe, PyseriniRecipe
from nanospec.spec.tasks import Group, Task, totals, weighted_score
from nanospec.spec.tokenization import tokens_for
from nanospec.validators.registry import Problem, group_rules


@group_rules("empty-group", "warning")
def empty_group(group: Group) -> Iterator[Problem]:
    """A group has no task files, so nothing in it is checked."""
    if not (group.tasks or group.spec.retired):
        yield Problem(f"{group.name} has no tasks", group.document.locate("name"), "add a <task>.yaml beside this file")


@group_rules("unused-recipe", "warning")
def unused_recipe(group: Group) -> Iterator[Problem]:
    """Every task overrides one of the group's recipes, so editing that recipe has no effect. There is no warning if the
    tasks only change the tokenizer and stemmer to suit their languages."""
    for name, subset in group.subsets.items():
        own = [task.spec.subsets[name].recipe if name in task.spec.subsets else None for task in group.tasks]
        if subset.recipe and own and all(own) and not all(_only_fits_language(task, name) for task in group.tasks):
            message = f"every task of {group.name} has a recipe of its own for `{name}`, so this one has no effect"
            remedy = "remove the recipe from the tasks that are to use this one, or remove it here"
            yield Problem(message, group.document.locate("subsets", name, "recipe"), remedy, name)


def _only_fits_language(task: Task, name: str) -> bool:
    shared, own, language = task.group.subsets[name].recipe, task.subsets[name].recipe, task.group.spec.language
    if not (isinstance(shared, Bm25sRecipe | PyseriniRecipe) and own and task.language != language):
        return False
    by_language = tokens_for(task.language, (str(shared.tokenizer), shared.stemmer), language) is not None
    settings = [recipe.model_dump(exclude={"tokenizer", "stemmer", "versions"}) for recipe in (shared, own)]
    return by_language and settings[0] == settings[1]


@group_rules("group-total-mismatch")
def group_total_mismatch(group: Group) -> Iterator[Problem]:
    """A group's totals are the sums of its tasks' counts."""
    summed = totals(group.tasks)
    for key, declared in group.spec.totals or ():
        if declared is not None and declared != summed[key]:
            message = f"{declared} {key.replace('_', ' ')} are declared, but the tasks add up to {summed[key]}"
            remedy = f"if the tasks are right, write {summed[key]}"
            yield Problem(message, group.document.locate("totals", key), remedy)


@group_rules("group-score-mismatch")
def group_score_mismatch(group: Group) -> Iterator[Problem]:
    """A group's score is the mean of its tasks' scores, weighted by queries, recall included. The rounding of the
    tasks' figures is allowed for."""
    for subset, profile in group.spec.profiles.items():
        for metric, declared in profile.scores().items():
            subject = f"{subset}: {METRIC_LABELS[metric]} is declared {declared:f}"
            weighted = weighted_score(group.tasks, subset, metric)
            if weighted is None:
                lacking = [task.name for task in group.tasks if metric not in task.scores(subset)]
                message = f"{subject}, but it cannot be checked without that of {some_of(lacking) or 'any task'}"
                remedy = "declare it in every task, or remove it here"
            else:
                rounding = sum(
                    margin_of(task.scores(subset)[metric], SCORE_DECIMALS) * task.spec.counts.queries
                    for task in group.tasks
                )
                allowed = margin_of(declared, SCORE_DECIMALS) + rounding / totals(group.tasks)["queries"]
                if abs(float(declared - weighted)) <= allowed:
                    continue
                shown = shown_like(declared, float(weighted), SCORE_DECIMALS)
                message = f"{subject}, but the query-weighted mean of the tasks is {shown}"
                remedy = f"if the tasks are right, write {shown}"
            yield Problem(message, group.document.locate("profiles", subset, metric), remedy, subset)
