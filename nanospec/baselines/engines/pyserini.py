"""Lucene's BM25 through Pyserini, with Lucene's analyzers or on ready-made tokens."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import count

from nanospec.baselines import lucene
from nanospec.baselines.engines.base import Engine, Ranking, RecipeFault, Search, tokenizer_faults
from nanospec.baselines.java import java_home, java_version
from nanospec.baselines.tokenizers import tokenizer_versions
from nanospec.baselines.versions import installed_versions
from nanospec.core.extras import require_extra
from nanospec.spec.recipes import PyseriniRecipe
from nanospec.spec.tokenization import primary_language

_NORWEGIAN = {"nb": "no", "nn": "no"}


def _analyzer_language(recipe: PyseriniRecipe, language: str) -> str:
    primary = primary_language(recipe.analyzer or language)
    return _NORWEGIAN.get(primary, primary)


def _faults(recipe: PyseriniRecipe, language: str | None) -> Iterator[RecipeFault]:
    yield from tokenizer_faults(recipe.tokenizer, recipe.stemmer)
    if recipe.tokenizer:
        if recipe.analyzer:
            yield RecipeFault("analyzer", "`analyzer` and `tokenizer` exclude each other", "keep one")
        return
    if recipe.stemmer:
        yield RecipeFault("stemmer", "Lucene's analyzers do their own stemming", "remove it, or name a `tokenizer`")
    named = recipe.analyzer or language
    if named and _analyzer_language(recipe, named) not in lucene.ANALYZER_LANGUAGES:
        remedy = f"set `tokenizer: unicode` instead, or `analyzer` to one of {' '.join(lucene.ANALYZER_LANGUAGES)}"
        yield RecipeFault("analyzer", f"Lucene has no analyzer for `{named}`", remedy)


def _versions(recipe: PyseriniRecipe, search: Search) -> dict[str, str]:
    require_extra("pyserini", "pyserini")
    tokenizer = tokenizer_versions(recipe.tokenizer, recipe.stemmer) if recipe.tokenizer else {}
    return installed_versions(["pyserini"]) | {"java": str(java_version(java_home()))} | tokenizer


def _rank(recipe: PyseriniRecipe, search: Search) -> Ranking:
    if search.brief:
        lucene.tune_for_brief_use()
    corpus, queries, language = search.corpus, search.queries, None
    if recipe.tokenizer:
        # A token may be a space or punctuation, so each gets a plain stand-in.
        stand_in: dict[str, str] = defaultdict(map("t{}".format, count()).__next__)
        corpus, queries = (
            {key: " ".join(map(stand_in.__getitem__, own)) for key, own in zip(texts, tokens, strict=True)}
            for texts, tokens in zip((corpus, queries), search.tokens(recipe.tokenizer, recipe.stemmer), strict=True)
        )
    else:
        language = _analyzer_language(recipe, search.language)
    ranking = Ranking(lucene.search(corpus, queries, language, recipe.k1, recipe.b, search.depth))
    for query, documents in ranking.lists.items():
        if not documents:
            (ranking.without_hits if lucene.has_tokens(queries[query], language) else ranking.without_tokens).append(
                query
            )
    return ranking


ENGINE = Engine[PyseriniRecipe](_rank, _versions, _faults)
