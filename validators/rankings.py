"""Rules about faults that show only when a recipe runs."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from nanospec.core.report import Result
from nanospec.core.wording import listed, quoted
from nanospec.scoring.ranking import Ranking
from nanospec.spec.recipes import DenseRecipe
from nanospec.spec.tasks import Task
from nanospec.tables.dataset import TaskData
from nanospec.validators.registry import Problem, RuleSet
from nanospec.validators.repeats import collapse

WIDE_RANGE = 0.01

ranking_rules: RuleSet[[Task, TaskData, str, Ranking]] = RuleSet("Baselines")
range_rules: RuleSet[[Task, Result]] = RuleSet("Baselines")


def _problems(task: Task, data: TaskData, subset: str, queries: set[str], subject: str) -> Iterator[Problem]:
    faults = [(row, quoted(row.id)) for row in data.query_rows if row.id in queries]
    remedy = (
        "check that the recipe's tokenizer or analyzer suits the task's language. "
        "If it does, these queries are just hard for BM25, and you may waive the rule"
    )
    if len(task.languages) > 1:
        remedy = "check the query's text and the task's `language`"
    return collapse(faults, f"{subset}: {subject}", len(data.query_rows), remedy, subset=subset)


@ranking_rules("query-without-tokens", "warning")
def query_without_tokens(task: Task, data: TaskData, subset: str, ranking: Ranking) -> Iterator[Problem]:
    """A BM25 tokenizer or analyzer leaves nothing of a query, so its list is arbitrary or empty."""
    return _problems(task, data, subset, set(ranking.without_tokens), "a query with no tokens")


@ranking_rules("query-without-hits", "warning")
def query_without_hits(task: Task, data: TaskData, subset: str, ranking: Ranking) -> Iterator[Problem]:
    """A query shares no token with any document. When many do, the tokenizer does not suit the language: unspaced
    text split on spaces, for example. A cross-lingual task is not judged, since its languages share few words."""
    if len(task.languages) == 1:
        yield from _problems(task, data, subset, set(ranking.without_hits), "a query that matches no document")


@ranking_rules("unused-prompt", "warning")
def unused_prompt(task: Task, data: TaskData, subset: str, ranking: Ranking) -> Iterator[Problem]:
    """A recipe leaves a prompt to its model, whose saved prompt has a name that sentence-transformers does not apply,
    such as `passage`. The scores are those of that library's evaluator, but may be lower than the model can reach."""
    if isinstance(recipe := task.subsets[subset].recipe, DenseRecipe) and (unused := ranking.unused_prompts):
        chosen = listed(f"`{side}_prompt_name: {names[0]}`" for side, names in unused.items())
        none = listed(f'`{side}_prompt: ""`' for side in unused)
        message = f"{subset}: {unused_prompts_in_words(recipe.model, unused)}"
        remedy = f"add {chosen} to the recipe, or for none, {none}"
        yield Problem(message, task.locate_setting(subset, "recipe"), remedy, subset)


def unused_prompts_in_words(model: str, unused: Mapping[str, Sequence[str]]) -> str:
    names = ", ".join(dict.fromkeys(name for own in unused.values() for name in own))
    return (
        f"{model} has prompts ({names}), and none is used for {listed(unused)} texts, "
        "since sentence-transformers takes only those named `query` and `document`"
    )


@range_rules("wide-tie-range", "warning", waivable=False)
def wide_tie_range(task: Task, result: Result) -> Iterator[Problem]:
    """The declared scores fit a rerun only under some order of tied documents, and such orders move nDCG@10 by more
    than 0.01. That is weak proof, since another tokenizer's scores could fit too. Stored lists would settle the
    order."""
    least, greatest = (result.range or {})["ndcg@10"]
    if greatest - least > WIDE_RANGE:
        span = f"nDCG@10 may be anything from {least:.4f} to {greatest:.4f}"
        message = f"{result.subset}: the figures are consistent with a rerun, but by the order of ties {span}"
        remedy = "add the lists that the figures were made from; for a group of your own, set `ties: corpus`"
        yield Problem(message, task.locate_figure(str(result.subset), "ndcg@10"), remedy, result.subset)
