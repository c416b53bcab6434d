"""BM25 through bm25s: the engine behind the published lists."""

from __future__ import annotations

from collections import defaultdict
from itertools import count
from typing import Any

from nanospec.baselines.engines.base import Search, best_first
from nanospec.baselines.tokenizers import tokenizer_versions
from nanospec.baselines.versions import installed_versions
from nanospec.core import progress
from nanospec.core.extras import import_extra, require_extra
from nanospec.scoring.ranking import Ranking
from nanospec.spec.recipes import Bm25sRecipe


def versions(recipe: Bm25sRecipe, search: Search) -> dict[str, str]:
    require_extra("bm25s", "bm25s")
    packages = ["bm25s", "numpy"] if recipe.ties == "bm25s" else ["bm25s"]
    return installed_versions(packages) | tokenizer_versions(recipe.tokenizer, recipe.stemmer)


def _best_first_as_published(scores: Any, depth: int) -> Any:
    """NumPy's unstable sorts decide ties here. They place the zero-score padding, and so move a hybrid's scores."""
    from bm25s.selection import topk

    return topk(scores, depth, backend="numpy", sorted=True)[1].tolist()


def rank(recipe: Bm25sRecipe, search: Search) -> Ranking:
    import numpy as np

    documents, queries = search.tokens(recipe.tokenizer, recipe.stemmer)
    ids = list(search.corpus)
    numbering: dict[str, int] = defaultdict(count().__next__)
    numbered = [list(map(numbering.__getitem__, tokens)) for tokens in documents]
    vocabulary = dict(numbering)
    ranking = Ranking({})
    select = best_first if recipe.ties == "corpus" else _best_first_as_published
    with progress.step("Ranking with bm25s"):
        index = import_extra("bm25s", "bm25s").BM25(method=recipe.variant, k1=recipe.k1, b=recipe.b)
        if vocabulary:
            index.index((numbered, vocabulary), create_empty_token=False, show_progress=False)
        for query, tokens in zip(search.queries, queries, strict=True):
            # A repeated query term counts each time.
            if terms := [vocabulary[token] for token in tokens if token in vocabulary]:
                scores = index.get_scores(terms)
            else:
                scores = np.zeros(len(ids), np.float32)
                (ranking.without_hits if tokens else ranking.without_tokens).append(query)
            best = select(scores, min(search.depth, len(ids)))
            best = best if recipe.padded else best[: np.count_nonzero(scores > 0)]
            ranking.lists[query] = [ids[at] for at in best]
            ranking.ties[query] = (np.flatnonzero(np.diff(scores[best]) == 0) + 1).tolist()
    return ranking
