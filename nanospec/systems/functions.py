"""A user's Python function as a retriever or a reranker, with checks of what it returns."""

from __future__ import annotations

import math
import pickle
import reprlib
import sys
import traceback
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from numbers import Integral
from types import MappingProxyType
from typing import Any

from nanospec.core import progress
from nanospec.core.errors import NanospecError
from nanospec.core.wording import quoted
from nanospec.pipeline.loaded_task import LoadedTask
from nanospec.systems.answers import Answer, ranked_from
from nanospec.tables.dataset import TaskData
from nanospec.validators.runs import Ranked

# From a query's text and the documents, by id, to: ids, best first; scores by id; or a score for each document.
RankFunction = Callable[[str, Mapping[str, str]], Iterable[str] | Mapping[str, float] | Iterable[float]]

_FORMS = "return ids, best first; a mapping from id to score; or one score for each document, in their order"
# Among fewer documents, real scores such as word counts may well be 0, 1, 2 and so on.
_FEWEST_POSITIONS = 10


def name_of(function: RankFunction) -> str:
    return str(getattr(function, "__name__", type(function).__name__))


def retrieve_with(function: RankFunction, depth: int, loaded: LoadedTask) -> Ranked:
    data = loaded.data
    answers = _ask_each(function, data, dict.fromkeys(data.queries, MappingProxyType(data.corpus)))
    return ranked_from(answers, depth, loaded.task.exclude_self_matches)


def rerank_with(function: RankFunction, loaded: LoadedTask, candidates: Mapping[str, list[str]]) -> Ranked:
    data = loaded.data
    offered = {
        query: MappingProxyType({document: data.corpus[document] for document in ids})
        for query, ids in candidates.items()
    }
    return ranked_from(_ask_each(function, data, offered))


def _ask_each(
    function: RankFunction, data: TaskData, offered: Mapping[str, Mapping[str, str]]
) -> Iterator[tuple[str, Answer]]:
    with progress.step("Ranking queries", len(offered)) as advance:
        for query, documents in offered.items():
            try:
                answer = _as_answer(function(data.queries[query], documents), documents)
            except NanospecError as error:
                raise NanospecError(f"for query {quoted(query)}, {name_of(function)} {error}") from error
            except Exception as error:
                line = traceback.extract_tb(error.__traceback__)[-1]
                cause = f"{type(error).__name__}: {error} ({line.filename}, line {line.lineno})"
                raise NanospecError(f"for query {quoted(query)}, {name_of(function)} raised {cause}") from error
            yield query, answer
            advance(1)


def _as_answer(answer: Any, documents: Mapping[str, str]) -> Answer:
    if hasattr(answer, "items"):  # a mapping, or a pandas Series
        scores = dict(answer.items())
        _check_ids([document for document, _ in answer.items()], documents)
        return _as_numbers({document: scores[document] for document in documents if document in scores})
    answer = answer.tolist() if hasattr(answer, "tolist") else answer
    if isinstance(answer, str | bytes | Set) or not isinstance(answer, Iterable):
        raise NanospecError(f"returned {reprlib.repr(answer)}, which is no ranking; {_FORMS}")
    items = list(answer)
    if all(isinstance(item, str) for item in items):
        _check_ids(items, documents)
        return {document: float(len(items) - rank) for rank, document in enumerate(items)}
    if len(items) != len(documents):
        raise NanospecError(
            f"returned {reprlib.repr(items)}: {len(items):,} for {len(documents):,} documents; {_FORMS}"
        )
    whole = len(items) >= _FEWEST_POSITIONS and all(isinstance(item, Integral) for item in items)
    if whole and sorted(items) == list(range(len(items))):
        raise NanospecError("returned what may be positions, as from argsort; return ids, or scores as floats")
    return _as_numbers(dict(zip(documents, items, strict=True)))


def _check_ids(ids: list[Any], documents: Mapping[str, str]) -> None:
    for document, times in Counter(ids).items():
        if document not in documents:
            raise NanospecError(f"returned the id {reprlib.repr(document)}; return only ids that it was given, as text")
        if times > 1:
            raise NanospecError(f"returned the id {quoted(document)} {times} times; return each once")


def _as_numbers(scores: Mapping[str, Any]) -> Answer:
    numbers = {}
    for document, score in scores.items():
        try:
            numbers[document] = math.nan if isinstance(score, str | bytes) else float(score)
        except (TypeError, ValueError, OverflowError):
            numbers[document] = math.nan
        if math.isnan(numbers[document]):
            raise NanospecError(f"returned {reprlib.repr(score)} as the score of {quoted(document)}; return a number")
    return numbers


def check_function(function: RankFunction, settings: dict[str, object], *, in_other_processes: bool) -> None:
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
