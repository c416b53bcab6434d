"""Looks for signs that a source was mapped wrongly, when its task is first built."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

from nanospec.core.findings import Location
from nanospec.core.languages import language_name, scripts_of
from nanospec.core.wording import listed, quoted, some_of
from nanospec.spec.recipes import Bm25sRecipe, PyseriniRecipe
from nanospec.spec.tasks import Task
from nanospec.tables.column_shapes import looks_like_an_id
from nanospec.tables.dataset import TaskData
from nanospec.validators.registry import Problem, RuleSet

# The last argument has a sample text for each field of the source.
first_build_rules: RuleSet[[Task, TaskData, Mapping[str, str]]] = RuleSet("Sources")

_SAMPLED = 200


def _is_written_in(scripts: list[str], texts: Iterable[str]) -> bool | None:
    """Whether a tenth of the letters are in these scripts, or None if there are no letters.

    The share is low because names and code are often in Latin letters.
    """
    import regex

    letters = "".join(regex.findall(r"\p{L}+", " ".join(text[:500] for text in islice(texts, _SAMPLED))))
    own = regex.findall("|".join(rf"\p{{Script={script}}}" for script in scripts), letters)
    return 10 * len(own) >= len(letters) if letters else None


@first_build_rules("texts-in-another-script", "warning", waivable=False)
def texts_in_another_script(task: Task, data: TaskData, fields: Mapping[str, str]) -> Iterator[Problem]:
    """At a task's first build, fewer than a tenth of the letters of its queries, or of its documents, are in the
    script of their declared language."""
    wrong: dict[str, list[str]] = {}
    for noun, language, texts in (
        ("queries", task.language, data.queries),
        ("documents", task.languages[-1], data.corpus),
    ):
        if (scripts := scripts_of(language)) and _is_written_in(scripts, texts.values()) is False:
            wrong.setdefault(language, []).append(noun)
    for language, nouns in wrong.items():
        fitting = [quoted(name) for name, text in fields.items() if _is_written_in(scripts_of(language), [text])]
        remedy = f"correct the task's `{'language' if 'queries' in nouns else 'document_language'}`"
        remedy += f", or take the texts from a field in that script: {listed(fitting[:6])}" if fitting else ""
        message = f"the {listed(nouns)} are not in the script of {language_name(language)}"
        yield Problem(message, Location(data.query_rows[0].file), remedy)


@first_build_rules("queries-like-ids", "warning", waivable=False)
def queries_like_ids(task: Task, data: TaskData, fields: Mapping[str, str]) -> Iterator[Problem]:
    """At a task's first build, at least 80% of its queries look like ids: each is its own id, or a single word with a
    digit in it."""
    alike = [row for row in data.query_rows if row.text == row.id or looks_like_an_id(row.text)]
    if 5 * len(alike) >= 4 * len(data.query_rows):
        message = f"the queries look like ids: {some_of([quoted(row.text) for row in alike])}"
        yield Problem(message, Location(alike[0].file, alike[0].row), "check which field is read as the query's text")


@first_build_rules("no-better-than-chance", "warning", waivable=False)
def no_better_than_chance(task: Task, data: TaskData, fields: Mapping[str, str]) -> Iterator[Problem]:
    """BM25 scores no better than a random order, so the wrong fields may have been read. The bound is a random order's
    nDCG@10 plus two standard errors, or plus 0.05 if that is less. Only the first build of a monolingual task with over
    two documents is checked."""
    if len(task.languages) > 1 or task.language == "multilingual" or len(data.corpus) < 3:
        return
    chance, error = _chance(data)
    for name, subset in task.subsets.items():
        score = task.scores(name).get("ndcg@10", 1)
        if isinstance(subset.recipe, Bm25sRecipe | PyseriniRecipe) and 1 > score <= chance + min(2 * error, 0.05):
            message = f"{name}: nDCG@10 is {score}, no better than chance; a random order scores {chance:.4f}"
            remedy = "check that the right fields are read as the query and its positive, and the language"
            yield Problem(message, Location(data.query_rows[0].file), remedy, name)


def _chance(data: TaskData) -> tuple[float, float]:
    """The mean nDCG@10 of a random order, and its standard error if each rank held a positive independently."""
    discounts = [1 / math.log2(rank + 2) for rank in range(min(10, len(data.corpus)))]
    mean = variance = 0.0
    for positives in data.positives.values():
        share, ideal = len(positives) / len(data.corpus), sum(discounts[: len(positives)])
        mean += share * sum(discounts) / ideal
        variance += share * sum(discount**2 for discount in discounts) / ideal**2
    return mean / len(data.positives), math.sqrt(variance) / len(data.positives)
