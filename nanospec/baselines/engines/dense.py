"""Exact search with a sentence-transformers model: dense, sparse or multi-vector."""

from __future__ import annotations

from nanospec.baselines.encoder import Encoder, named_encoder
from nanospec.baselines.engines.base import Search
from nanospec.baselines.model_kinds import kind_for
from nanospec.baselines.models import find_model, model_versions
from nanospec.scoring.ranking import Ranking
from nanospec.spec.recipes import DenseRecipe

_TIED_PAST_DEPTH = 20


def versions(recipe: DenseRecipe, search: Search) -> dict[str, str]:
    found = find_model(recipe.model, recipe.revision, search.folder)
    kind_for(found, recipe.model, reranks=False)  # refuses a cross-encoder before any work is done
    return model_versions(found, recipe.precision)


def encoder_for(recipe: DenseRecipe, search: Search) -> Encoder:
    return named_encoder(recipe, search.folder, search.cache, search.trust_remote_code)


def rank(recipe: DenseRecipe, search: Search) -> Ranking:
    from nanospec.baselines.similarities import own_positions, score_documents

    encoder, ids = encoder_for(recipe, search), list(search.corpus)
    ranking = Ranking({}, settings=encoder.settings(), unused_prompts=encoder.unused_prompts())
    queries, _ = encoder.embed("query", list(search.queries.values()))
    documents, _ = encoder.embed("document", list(search.corpus.values()))
    excluded = own_positions(search.queries, ids) if search.exclude_self_matches else ()
    for query, scores in zip(search.queries, score_documents(encoder, queries, documents, excluded), strict=True):
        ranking.ties[query] = scores.ties(ids, search.depth + _TIED_PAST_DEPTH)
        ranking.lists[query] = ranking.ties[query].ids[: search.depth]
    return ranking
