"""Lucene's BM25 through Pyserini, with Lucene's analyzers or on ready-made tokens."""

from __future__ import annotations

from collections.abc import Mapping

from nanospec.baselines import lucene
from nanospec.baselines.engines.base import Search, spelled
from nanospec.baselines.java import java_home, java_version
from nanospec.baselines.tokenizers import tokenizer_versions
from nanospec.baselines.tokenizers.folding import fold_for_analyzer
from nanospec.baselines.versions import installed_versions
from nanospec.core.extras import require_extra
from nanospec.scoring.ranking import Ranking
from nanospec.spec.recipes import PyseriniRecipe
from nanospec.spec.tokenization import analyzer_for


def versions(recipe: PyseriniRecipe, search: Search) -> dict[str, str]:
    require_extra("pyserini", "pyserini")
    tokenizer = tokenizer_versions(recipe.tokenizer, recipe.stemmer) if recipe.tokenizer else {}
    return installed_versions(["pyserini"]) | {"java": str(java_version(java_home()))} | tokenizer


def given_to_lucene(recipe: PyseriniRecipe, search: Search) -> tuple[Mapping[str, str], Mapping[str, str], str | None]:
    """The documents, the queries, and the analyzer's language. With no language, the texts are ready-made tokens."""
    corpus, queries = search.corpus, search.queries
    if recipe.tokenizer:
        tokens = search.tokens(recipe.tokenizer, recipe.stemmer, recipe.normalize)
        corpus, queries = (
            dict(zip(texts, map(spelled, own), strict=True))
            for texts, own in zip((corpus, queries), tokens, strict=True)
        )
        return corpus, queries, None
    language = analyzer_for(recipe.analyzer or search.language)
    if recipe.normalize:
        corpus, queries = (
            {key: fold_for_analyzer(text, language) for key, text in texts.items()} for texts in (corpus, queries)
        )
    return corpus, queries, language


def rank(recipe: PyseriniRecipe, search: Search) -> Ranking:
    corpus, queries, language = given_to_lucene(recipe, search)
    ranking = Ranking(lucene.search(corpus, queries, language, recipe.k1, recipe.b, search.depth))
    for query, documents in ranking.lists.items():
        if not documents:
            (ranking.without_hits if lucene.analyze(queries[query], language) else ranking.without_tokens).append(query)
    return ranking
