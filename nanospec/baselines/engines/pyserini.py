"""Lucene's BM25 through Pyserini, with Lucene's analyzers or on ready-made tokens."""

from __future__ import annotations

from nanospec.baselines import lucene
from nanospec.baselines.engines.base import Search, spelled
from nanospec.baselines.java import java_home, java_version
from nanospec.baselines.tokenizers import tokenizer_versions
from nanospec.baselines.versions import installed_versions
from nanospec.core.extras import require_extra
from nanospec.scoring.ranking import Ranking
from nanospec.spec.recipes import PyseriniRecipe
from nanospec.spec.tokenization import analyzer_for


def versions(recipe: PyseriniRecipe, search: Search) -> dict[str, str]:
    require_extra("pyserini", "pyserini")
    tokenizer = tokenizer_versions(recipe.tokenizer, recipe.stemmer) if recipe.tokenizer else {}
    return installed_versions(["pyserini"]) | {"java": str(java_version(java_home()))} | tokenizer


def rank(recipe: PyseriniRecipe, search: Search) -> Ranking:
    corpus, queries, language = search.corpus, search.queries, None
    if recipe.tokenizer:
        corpus, queries = (
            dict(zip(texts, map(spelled, tokens), strict=True))
            for texts, tokens in zip((corpus, queries), search.tokens(recipe.tokenizer, recipe.stemmer), strict=True)
        )
    else:
        language = analyzer_for(recipe.analyzer or search.language)
    ranking = Ranking(lucene.search(corpus, queries, language, recipe.k1, recipe.b, search.depth))
    for query, documents in ranking.lists.items():
        if not documents:
            (ranking.without_hits if lucene.has_tokens(queries[query], language) else ranking.without_tokens).append(
                query
            )
    return ranking
