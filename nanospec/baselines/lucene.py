"""Anserini's indexer and searcher, in this process.

Pyserini's own index and search modules call the network when imported, so the Java classes are driven through
`pyserini.pyclass`.
"""

from __future__ import annotations

import json
import os
import tempfile
from collections.abc import Mapping
from functools import cache
from typing import Any

from nanospec.baselines.java import java_home
from nanospec.core import progress
from nanospec.core.errors import UnavailableError
from nanospec.core.extras import import_extra

_THREADS = 2
_BATCH_DOCUMENTS = 2000
_MAX_QUERY_TERMS = 2**31 - 1


@cache
def _java_class_loader() -> Any:
    os.environ["JAVA_HOME"] = str(java_home())
    settings = import_extra("jnius_config", "pyserini")
    if not settings.vm_running:
        # -Xrs leaves Ctrl-C to Python.
        settings.add_options("-Xrs", "-XX:+UseSerialGC", "-XX:-UsePerfData")
        settings.add_options(
            "-XX:TieredStopAtLevel=1"
        )  # on small tasks, the optimising compiler costs more than it saves
        settings.add_options("-Dsun.misc.unsafe.memory.access=allow")  # or a new Java warns about an old Lucene
    try:
        autoclass = import_extra("pyserini.pyclass", "pyserini").autoclass
        system = autoclass("java.lang.System")
        system.setOut(system.err)  # standard output belongs to the report
        autoclass("org.apache.logging.log4j.core.config.Configurator").setRootLevel(
            autoclass("org.apache.logging.log4j.Level").OFF
        )
        autoclass("java.util.logging.LogManager").getLogManager().reset()  # Lucene's advice on tuning
        autoclass("org.apache.lucene.search.IndexSearcher").setMaxClauseCount(_MAX_QUERY_TERMS)
    except UnavailableError:
        raise
    except Exception as error:
        raise UnavailableError(f"Java at {java_home()} did not start ({error}); set JAVA_HOME to another") from error
    return autoclass


@cache
def _java(name: str) -> Any:
    return _java_class_loader()(name)


@cache
def _analyzer(language: str | None) -> Any:
    """The analyzer that the indexer picks. `get_lucene_analyzer` gives another for Korean."""
    if language is None:
        return _java("org.apache.lucene.analysis.core.WhitespaceAnalyzer")()
    if language == "en":
        return _java("io.anserini.analysis.DefaultEnglishAnalyzer").newDefaultInstance()
    return _java("io.anserini.analysis.AnalyzerMap").getLanguageSpecificAnalyzer(language)


def has_tokens(text: str, language: str | None) -> bool:
    return not _java("io.anserini.analysis.AnalyzerUtils").analyze(_analyzer(language), text).isEmpty()


def search(
    corpus: Mapping[str, str], queries: Mapping[str, str], language: str | None, k1: float, b: float, depth: int
) -> dict[str, list[str]]:
    """BM25 lists, ties by ascending id. With no language, texts are ready-made tokens with spaces between them."""
    # Stand-in ids sort as the real ones do, and are safe in every one of Anserini's readers.
    ids = sorted(corpus)
    with tempfile.TemporaryDirectory(prefix="nanospec-index-") as folder:
        _index(folder, [corpus[document] for document in ids], language)
        searcher = _java("io.anserini.search.SimpleSearcher")(folder, _analyzer(language))
        try:
            searcher.set_bm25(k1, b)
            with progress.step("Searching with Lucene"):
                hits = _search_all(searcher, list(queries.values()), depth)
            return {query: [ids[number] for number in own] for query, own in zip(queries, hits, strict=True)}
        finally:
            searcher.close()


def _search_all(searcher: Any, texts: list[str], depth: int) -> list[list[int]]:
    """Hits cross into Python as one JSON text: wrapping each Java object costs more than finding it."""
    keys = list(map(str, range(len(texts))))
    java_keys, java_texts = _java("java.util.ArrayList")(), _java("java.util.ArrayList")()
    for key, text in zip(keys, texts, strict=True):
        java_keys.add(key)
        java_texts.add(text)
    found = json.loads(_hits_writer().writeValueAsString(searcher.batch_search(java_texts, java_keys, depth, _THREADS)))
    return [[int(hit["docid"]) for hit in found[key]] for key in keys]


@cache
def _hits_writer() -> Any:
    mapper = _java("com.fasterxml.jackson.databind.ObjectMapper")()
    unwanted = _java("com.fasterxml.jackson.annotation.JsonIgnoreProperties$Value").forIgnoredProperties(
        "lucene_document", "lucene_docid", "score"
    )
    mapper.configOverride(_java("io.anserini.search.ScoredDoc")).setIgnorals(unwanted)
    return mapper


def _index(folder: str, texts: list[str], language: str | None) -> None:
    analysis = ["-pretokenized"] if language is None else ["-language", language]
    arguments = ["-input", "", "-collection", "JsonCollection", "-index", folder, "-threads", str(_THREADS), *analysis]
    indexer = _java("io.anserini.index.SimpleIndexer")(arguments)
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
