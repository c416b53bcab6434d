"""Anserini's own indexer and searcher, as its commands run them."""

from __future__ import annotations

import json
import tempfile
from collections.abc import Mapping
from functools import cache
from typing import Any

from nanospec.baselines.jvm import java_class, to_python
from nanospec.core import progress
from nanospec.core.errors import UnavailableError

_THREADS = 2
_BATCH_DOCUMENTS = 2000


@cache
def _analyzer(language: str | None) -> Any:
    """The analyzer that the indexer picks. `get_lucene_analyzer` gives another for Korean."""
    if language is None:
        return java_class("org.apache.lucene.analysis.core.WhitespaceAnalyzer")()
    if language == "en":
        return java_class("io.anserini.analysis.DefaultEnglishAnalyzer").newDefaultInstance()
    return java_class("io.anserini.analysis.AnalyzerMap").getLanguageSpecificAnalyzer(language)


def analyze(text: str, language: str | None) -> list[str]:
    return list(to_python(java_class("io.anserini.analysis.AnalyzerUtils").analyze(_analyzer(language), text)))


def search(
    corpus: Mapping[str, str], queries: Mapping[str, str], language: str | None, k1: float, b: float, depth: int
) -> dict[str, list[str]]:
    """BM25 lists, ties by ascending id. With no language, texts are ready-made tokens with spaces between them."""
    # Stand-in ids sort as the real ones do, and are safe in every one of Anserini's readers.
    ids = sorted(corpus)
    with tempfile.TemporaryDirectory(prefix="nanospec-index-") as folder:
        _index(folder, [corpus[document] for document in ids], language)
        searcher = java_class("io.anserini.search.SimpleSearcher")(folder, _analyzer(language))
        try:
            searcher.set_bm25(k1, b)
            with progress.step("Searching with Lucene"):
                hits = _search_all(searcher, list(queries.values()), depth)
            return {query: [ids[number] for number in own] for query, own in zip(queries, hits, strict=True)}
        finally:
            searcher.close()


def _search_all(searcher: Any, texts: list[str], depth: int) -> list[list[int]]:
    keys = list(map(str, range(len(texts))))
    java_keys, java_texts = java_class("java.util.ArrayList")(), java_class("java.util.ArrayList")()
    for key, text in zip(keys, texts, strict=True):
        java_keys.add(key)
        java_texts.add(text)
    found = to_python(searcher.batch_search(java_texts, java_keys, depth, _THREADS))
    return [[int(hit["docid"]) for hit in found[key]] for key in keys]


def _index(folder: str, texts: list[str], language: str | None) -> None:
    analysis = ["-pretokenized"] if language is None else ["-language", language]
    arguments = ["-input", "", "-collection", "JsonCollection", "-index", folder, "-threads", str(_THREADS), *analysis]
    indexer = java_class("io.anserini.index.SimpleIndexer")(arguments)
    try:
        with progress.step("Indexing with Lucene", len(texts)) as advance:
            for start in range(0, len(texts), _BATCH_DOCUMENTS):
                batch = texts[start : start + _BATCH_DOCUMENTS]
                documents = [
                    json.dumps({"id": f"{number:09d}", "contents": text})
                    for number, text in enumerate(batch, start)
                    if text.strip()
                ]
                if documents and (added := indexer.addRawDocuments(documents)) != len(documents):
                    raise UnavailableError(
                        f"Lucene indexed only {added} of {len(documents)} documents; check the free space in {folder}"
                    )
                advance(len(batch))
    finally:
        indexer.close()
