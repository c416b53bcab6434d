"""BM25 through bm25s: the engine behind the published lists."""

from __future__ import annotations

from typing import Any

from nanospec.baselines.engines.base import Search, best_first, vocabulary_size
from nanospec.baselines.tokenizers import tokenizer_versions
from nanospec.baselines.versions import installed_versions
from nanospec.core import progress
from nanospec.core.extras import import_extra, require_extra
from nanospec.scoring.ranking import Ranking
from nanospec.scoring.ties import EQUAL_WITHIN, Ties, tied_positions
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

    documents, queries = search.tokens(recipe.tokenizer, recipe.stemmer, recipe.normalize)
    ids, known = list(search.corpus), vocabulary_size(documents)
    ranking = Ranking({})
    select = best_first if recipe.ties == "corpus" else _best_first_as_published
    with progress.step("Ranking with bm25s"):
        index = import_extra("bm25s", "bm25s").BM25(
            method=recipe.variant, k1=recipe.k1, b=recipe.b, csc_backend="scipy"
        )
        if known:
            index.index(
                (documents, {token: token for token in range(known)}), create_empty_token=False, show_progress=False
            )
        for query, tokens in zip(search.queries, queries, strict=True):
            # A repeated query term counts each time.
            if terms := [token for token in tokens if token < known]:
                scores = index.get_scores(terms)
            else:
                scores = np.zeros(len(ids), np.float32)
                (ranking.without_hits if tokens else ranking.without_tokens).append(query)
            best = select(scores, min(search.depth, len(ids)))
            lowest, last = float(scores.min()), float(scores[best[-1]])
            above = np.flatnonzero((scores >= last * (1 - EQUAL_WITHIN)) & (scores > lowest * (1 + EQUAL_WITHIN)))
            above = above[np.argsort(-scores[above], kind="stable")]
            same = tied_positions(scores[above].tolist())
            ranking.ties[query] = Ties([ids[at] for at in above.tolist()], same, recipe.padded or lowest > 0)
            ranking.lists[query] = [ids[at] for at in (best if recipe.padded else best[: np.count_nonzero(scores > 0)])]
    return ranking
