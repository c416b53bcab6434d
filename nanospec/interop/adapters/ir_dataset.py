"""Registers a task with ir_datasets, which also makes it available to PyTerrier."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Iterator
from typing import Any

import ir_datasets
from ir_datasets import formats
from ir_datasets.indices import Docstore

from nanospec.core.languages import primary_language
from nanospec.interop.adapters.task_tables import checked_candidates, whole_grades
from nanospec.pipeline.loaded_task import LoadedTask

_log = logging.getLogger("nanospec")


def register(loaded: LoadedTask, graded: bool) -> str:
    task, data = loaded.task, loaded.data
    name = f"nanospec/{task.id}"
    tables = (
        _Documents(data.corpus, task.languages[-1]),
        _Queries(data.queries, task.language),
        _Qrels(whole_grades(loaded, graded)),
    )
    datasets = {name: tables} | {f"{name}/{subset}": (*tables, _Candidates(loaded, subset)) for subset in task.subsets}
    for key, parts in datasets.items():
        # The registry refuses a repeated name, but a notebook's cell may run twice.
        ir_datasets.registry._registered.pop(key, None)
        ir_datasets.registry.register(key, ir_datasets.Dataset(*parts))
    if task.exclude_self_matches:
        _log.warning("%s leaves out the document that has a query's id; drop it from your results too", task.id)
    return name


def _language_code(tag: str) -> str | None:
    return code if len(code := primary_language(tag)) == 2 else None


class _Rows:
    """An iterator that can be sliced, as ir_datasets' own are."""

    def __init__(self, rows: list[Any]) -> None:
        self._rows, self._rest = rows, iter(rows)

    def __iter__(self) -> _Rows:
        return self

    def __next__(self) -> Any:
        return next(self._rest)

    def __getitem__(self, key: int | slice) -> Any:
        return _Rows(self._rows[key]) if isinstance(key, slice) else self._rows[key]


class _Store(Docstore):  # type: ignore[misc]
    def __init__(self, texts: dict[str, str]) -> None:
        super().__init__(formats.GenericDoc)
        self._texts = texts

    def get_many_iter(self, doc_ids: Iterable[str]) -> Iterator[Any]:
        return (formats.GenericDoc(key, self._texts[key]) for key in doc_ids if key in self._texts)


class _Documents(formats.BaseDocs):  # type: ignore[misc]
    def __init__(self, texts: dict[str, str], language: str) -> None:
        self._texts, self._language = texts, language

    def docs_iter(self) -> _Rows:
        return _Rows(list(map(formats.GenericDoc._make, self._texts.items())))

    def docs_count(self) -> int:
        return len(self._texts)

    def docs_store(self, *_: object, **__: object) -> _Store:
        return _Store(self._texts)

    def docs_lang(self) -> str | None:
        return _language_code(self._language)


class _Queries(formats.BaseQueries):  # type: ignore[misc]
    def __init__(self, texts: dict[str, str], language: str) -> None:
        self._texts, self._language = texts, language

    def queries_iter(self) -> Iterator[Any]:
        return map(formats.GenericQuery._make, self._texts.items())

    def queries_count(self) -> int:
        return len(self._texts)

    def queries_lang(self) -> str | None:
        return _language_code(self._language)


class _Qrels(formats.BaseQrels):  # type: ignore[misc]
    def __init__(self, grades: dict[str, dict[str, int]]) -> None:
        self._rows = [formats.GenericQrel(query, *each) for query, own in grades.items() for each in own.items()]

    def qrels_iter(self) -> Iterator[Any]:
        return iter(self._rows)

    def qrels_count(self) -> int:
        return len(self._rows)

    def qrels_defs(self) -> dict[int, str]:
        return {row.relevance: "relevant" if row.relevance > 0 else "not relevant" for row in self._rows}


class _Candidates(formats.BaseScoredDocs):  # type: ignore[misc]
    """A subset's lists, which are loaded on first use. Their scores have no ties, so every scorer keeps their order."""

    def __init__(self, loaded: LoadedTask, subset: str) -> None:
        self._loaded, self._subset = loaded, subset

    def scoreddocs_iter(self) -> Iterator[Any]:
        for query, ids in checked_candidates(self._loaded, self._subset).items():
            yield from (formats.GenericScoredDoc(query, key, float(len(ids) - at)) for at, key in enumerate(ids))
