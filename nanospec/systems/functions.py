"""A user's Python function as a retriever or a reranker, with checks of what it returns."""

from __future__ import annotations

import math
import pickle
import reprlib
import sys
import traceback
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Set
from numbers import Integral
from types import MappingProxyType
from typing import Any

from nanospec.benchmark.loaded_task import LoadedTask
from nanospec.core import progress
from nanospec.core.errors import NanospecError
from nanospec.core.wording import quoted
from nanospec.systems.one_task import Ranked
from nanospec.tables.dataset import TaskData

# From a query's text and the documents, by id, to: ids, best first; scores by id; or a score for each document.
RankFunction = Callable[[str, Mapping[str, str]], Iterable[str] | Mapping[str, float] | Iterable[float]]

_FORMS = "return ids, best first; a mapping from id to score; or one score for each document, in their order"
# Among fewer documents, real scores such as word counts may well be 0, 1, 2 and so on.
_FEWEST_POSITIONS = 10


def name_of(function: RankFunction) -> str:
    return str(getattr(function, "__name__", type(function).__name__))


def retrieve_with(function: RankFunction, depth: int, loaded: LoadedTask) -> Ranked:
    task, data = loaded.task, loaded.data
    corpus = MappingProxyType(data.corpus)
    lists = _ask_each(function, data, dict.fromkeys(data.queries, corpus), depth + 1)
    kept = {
        query: [document for document in ids if not (task.exclude_self_matches and document == query)][:depth]
        for query, ids in lists.items()
    }
    return Ranked(kept)


def rerank_with(function: RankFunction, data: TaskData, candidates: Mapping[str, list[str]]) -> Ranked:
    offered = {
        query: MappingProxyType({document: data.corpus[document] for document in ids})
        for query, ids in candidates.items()
    }
    return Ranked(_ask_each(function, data, offered, None))


def _ask_each(
    function: RankFunction, data: TaskData, offered: Mapping[str, Mapping[str, str]], depth: int | None
) -> dict[str, list[str]]:
    lists = {}
    with progress.step("Ranking queries", len(offered)) as advance:
        for query, documents in offered.items():
            try:
                lists[query] = _as_ranking(function(data.queries[query], documents), documents)[:depth]
            except NanospecError as error:
                raise NanospecError(f"for query {quoted(query)}, {name_of(function)} {error}") from error
            except Exception as error:
                line = traceback.extract_tb(error.__traceback__)[-1]
                cause = f"{type(error).__name__}: {error} ({line.filename}, line {line.lineno})"
                raise NanospecError(f"for query {quoted(query)}, {name_of(function)} raised {cause}") from error
            advance(1)
    return lists


def _as_ranking(answer: Any, documents: Mapping[str, str]) -> list[str]:
    if hasattr(answer, "items"):  # a mapping, or a pandas Series
        scores = dict(answer.items())
        _check_ids([document for document, _ in answer.items()], documents)
        return by_falling_score({document: scores[document] for document in documents if document in scores})
    answer = answer.tolist() if hasattr(answer, "tolist") else answer
    if isinstance(answer, str | bytes | Set) or not isinstance(answer, Iterable):
        raise NanospecError(f"returned {reprlib.repr(answer)}, which is no ranking; {_FORMS}")
    items = list(answer)
    if all(isinstance(item, str) for item in items):
        _check_ids(items, documents)
        return items
    if len(items) != len(documents):
        raise NanospecError(
            f"returned {reprlib.repr(items)}: {len(items):,} for {len(documents):,} documents; {_FORMS}"
        )
    whole = len(items) >= _FEWEST_POSITIONS and all(isinstance(item, Integral) for item in items)
    if whole and sorted(items) == list(range(len(items))):
        raise NanospecError("returned what may be positions, as from argsort; return ids, or scores as floats")
    return by_falling_score(dict(zip(documents, items, strict=True)))


def _check_ids(ids: list[Any], documents: Mapping[str, str]) -> None:
    for document, times in Counter(ids).items():
        if document not in documents:
            raise NanospecError(f"returned the id {reprlib.repr(document)}; return only ids that it was given, as text")
        if times > 1:
            raise NanospecError(f"returned the id {quoted(document)} {times} times; return each once")


def by_falling_score(scores: Mapping[str, Any]) -> list[str]:
    """Ties keep the order in which the documents were offered, as in the dense engine."""
    numbers = {}
    for document, score in scores.items():
        try:
            numbers[document] = math.nan if isinstance(score, str | bytes) else float(score)
        except (TypeError, ValueError, OverflowError):
            numbers[document] = math.nan
        if math.isnan(numbers[document]):
            raise NanospecError(f"returned {reprlib.repr(score)} as the score of {quoted(document)}; return a number")
    return sorted(numbers, key=numbers.__getitem__, reverse=True)


def check_function(function: RankFunction, settings: dict[str, object], *, in_other_processes: bool) -> None:
    if type(function).__module__.startswith("sentence_transformers."):
        raise NanospecError("`model` is a loaded model; give its name or folder, or a function that calls it")
    if settings:
        raise NanospecError(f"`{next(iter(settings))}` is a setting of a named model; a function applies its own")
    if in_other_processes:
        try:
            pickle.dumps(function)
            if getattr(function, "__module__", None) == "__main__" and not hasattr(sys.modules["__main__"], "__file__"):
                raise pickle.PicklingError("a worker cannot import an interactive session")
        except (pickle.PicklingError, AttributeError, TypeError) as error:
            remedy = "define it at the top level of a module, or use jobs=1"
            raise NanospecError(f"{name_of(function)} cannot go to other processes; {remedy}") from error
