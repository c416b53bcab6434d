"""Checks that a language tag names one language, and that a task's tokenizer suits its language."""

from __future__ import annotations

from collections.abc import Iterator

from nanospec.core.languages import language_name, language_pair, primary_language
from nanospec.spec.recipes import Bm25sRecipe, PyseriniRecipe
from nanospec.spec.tasks import Group, Task
from nanospec.spec.tokenization import SEGMENTERS, STEMMER_OF_LANGUAGE, default_tokenizer, suits
from nanospec.tables.dataset import TaskData
from nanospec.tables.token_record import RECORD_FILE_OF_TOKENS, RECORDED_TABLE
from nanospec.validators.registry import Problem, data_rules, setting_rules, task_rules


@setting_rules("language-is-a-pair", "warning")
def language_is_a_pair(owner: Task | Group) -> Iterator[Problem]:
    """A language tag such as `es-en` looks like two languages, but is read as one language with a region. For a
    cross-lingual task, set `language` and `document_language`."""
    if pair := language_pair(owner.spec.language or ""):
        remedy = "give each task `language: {}` and `document_language: {}`; or write a region in capitals".format(
            *pair
        )
        yield Problem(f"`{owner.spec.language}` names two languages", owner.document.locate("language"), remedy)


@task_rules("tokens-of-another-language", "warning")
def tokens_of_another_language(task: Task) -> Iterator[Problem]:
    """A task's tokenizer or stemmer is meant for another language than its texts, often because it was inherited from
    the group. `build` and `sync` give a new task its own recipe if the group's is the default for its language."""
    own = {primary_language(tag) for tag in task.languages}
    for name, subset in task.subsets.items() if "multilingual" not in own else ():
        if not isinstance(subset.recipe, Bm25sRecipe | PyseriniRecipe):
            continue
        for key, languages in (("stemmer", STEMMER_OF_LANGUAGE), ("tokenizer", SEGMENTERS)):
            chosen = getattr(subset.recipe, key)
            family = chosen and chosen.removesuffix("_stems")
            is_foreign = family in languages.values() and family not in map(languages.get, own)
            if is_foreign and name not in task.inherited_tokens:
                message = f"{name}: the task is in {language_name(task.language)}, but has the {key} `{chosen}`"
                remedy = "correct the recipe or the language, then run `nanospec sync`"
                yield Problem(message, task.locate_setting(name, "recipe", key), remedy, name)
    for name, recipe in task.inherited_tokens.items():
        if not suits(task.language, (str(recipe.tokenizer), recipe.stemmer)):
            tokenizer, stemmer = default_tokenizer(task.language)
            has = f"`{recipe.tokenizer}` tokens" + (f" and the {recipe.stemmer} stemmer" if recipe.stemmer else "")
            wanted = f"`tokenizer: {tokenizer}`" + (f" and `stemmer: {stemmer}`" if stemmer else "")
            remedy = (
                f"give the task a `subsets.{name}.recipe`, with {wanted} or, if they are meant, the group's settings"
            )
            message = f"{name}: the task is in {language_name(task.language)}, but has its group's {has}"
            yield Problem(message, task.document.locate("language"), remedy, name)


@data_rules("tokens-not-as-recorded")
def tokens_not_as_recorded(task: Task, data: TaskData) -> Iterator[Problem]:
    """A published data set records the tokenizer of its BM25 lists, and the recipe names another one. This is only a
    warning if the recipe's tokenizer is `unknown`, or if nanospec does not have the recorded one."""
    for name, subset in task.subsets.items():
        recipe, recorded = subset.recipe, data.recorded_tokens
        if not (recorded and subset.table == RECORDED_TABLE and isinstance(recipe, Bm25sRecipe)):
            continue
        wanted = f"`tokenizer: {recorded.tokenizer}`" + (
            f" and `stemmer: {recorded.stemmer}`" if recorded.stemmer else ""
        )
        if (recipe.tokenizer, recipe.stemmer) != (recorded.tokenizer, recorded.stemmer):
            has = f"`{recipe.tokenizer}` tokens" + (f" and the {recipe.stemmer} stemmer" if recipe.stemmer else "")
            yield Problem(
                f"{name}: the recipe has {has}, but the data set's {RECORD_FILE_OF_TOKENS} records {recorded.written}",
                task.locate_setting(name, "recipe", "tokenizer"),
                f"give the task's recipe {wanted}"
                if recorded.tokenizer
                else "check the recipe by hand, or fetch again",
                name,
                severity="error" if recorded.tokenizer and not recipe.has_unknown_tokens else "warning",
            )
