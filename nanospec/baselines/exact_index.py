"""A Lucene index with Anserini's accurate BM25, which does not round a document's length."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, Self

from nanospec.baselines.jvm import java_class, to_python
from nanospec.core import progress

_FIELD = "contents"
_OF_TEXT = "(Ljava/lang/String;Ljava/lang/CharSequence;Lorg/apache/lucene/index/IndexableFieldType;)V"


class ExactIndex:
    """Of texts with spaces between their tokens. A document goes by its position."""

    def __init__(self, texts: Iterable[str], total: int) -> None:
        self._similarity = java_class("io.anserini.search.similarity.AccurateBM25Similarity")
        analyzer = _lucene("analysis.core.WhitespaceAnalyzer")()
        self._folder = _lucene("store.ByteBuffersDirectory")()
        settings = _lucene("index.IndexWriterConfig")(analyzer)
        settings.setSimilarity(self._similarity())
        settings.setMergePolicy(_lucene("index.LogDocMergePolicy")())  # keeps the documents' order
        writer = _lucene("index.IndexWriter")(self._folder, settings)
        kind = _lucene("document.FieldType")()
        kind.setIndexOptions(_lucene("index.IndexOptions").DOCS_AND_FREQS)
        document, text_field = (
            _lucene("document.Document")(),
            _lucene("document.Field")(_FIELD, "", kind, signature=_OF_TEXT),
        )
        document.add(text_field)
        with progress.step("Indexing with Lucene", total) as advance:
            for text in texts:
                text_field.setStringValue(text)
                writer.addDocument(document)
                advance(1)
        writer.close()
        self._reader = _lucene("index.DirectoryReader").open(self._folder)
        self._searcher = _lucene("search.IndexSearcher")(self._reader.getContext())
        self._parser = _lucene("queryparser.classic.QueryParser")(_FIELD, analyzer)
        self.with_tokens: int = self._reader.getDocCount(_FIELD)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._reader.close()
        self._folder.close()

    def set_bm25(self, k1: float, b: float) -> None:
        self._searcher.setSimilarity(self._similarity(k1, b))

    def documents_with(self, token: str) -> int:
        return int(self._reader.docFreq(_lucene("index.Term")(_FIELD, token)))

    def search(self, boosts: Mapping[str, float], depth: int) -> tuple[list[int], list[float]]:
        """The best documents and their scores. Ties keep the documents' order."""
        query = self._parser.parse(" ".join(f"{token}^{boost:.20f}" for token, boost in boosts.items()))
        hits = to_python(self._searcher.search(query, depth))["scoreDocs"]
        return [hit["doc"] for hit in hits], [hit["score"] for hit in hits]


def _lucene(name: str) -> Any:
    return java_class(f"org.apache.lucene.{name}")
