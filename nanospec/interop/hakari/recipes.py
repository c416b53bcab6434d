"""The subsets of a published task, with the recipes that the publisher used."""

from __future__ import annotations

from decimal import Decimal
from typing import Any

from nanospec.interop.hakari.metadata import SourceTask
from nanospec.spec.figures import rounded
from nanospec.validators.settings import WIDEST_TOLERANCE

_DENSE_TABLE = "harrier_oss_v1_270m"

_RECIPE_OF_TABLE: dict[str, dict[str, Any]] = {
    _DENSE_TABLE: {
        "engine": "dense",
        "model": "microsoft/harrier-oss-v1-270m",
        "query_prompt_name": "web_search_query",
        "document_prompt": "",
        "similarity": "cosine",
    },
    "reranking_hybrid": {"engine": "rrf", "of": ["bm25", "dense"], "k": 100},
}

# These versions are pinned, because later ones give other tokens and so other scores.
_VERSIONS_OF_TOKENIZER = {"kiwi": {"kiwipiepy": "0.23.1"}, "newmm": {"pythainlp": "5.3.4"}}

_VERSIONS_OF_STEMMERS = {"pystemmer": "3.0.0"}


def published_subsets(task: SourceTask, tokens: tuple[str, str | None], queries: int) -> dict[str, dict[str, Any]]:
    tokenizer, stemmer = tokens
    bm25 = {"engine": "bm25s", "variant": "robertson", "k1": 1.5, "b": 0.75, "tokenizer": tokenizer, "stemmer": stemmer}
    versions = _VERSIONS_OF_STEMMERS if stemmer else _VERSIONS_OF_TOKENIZER.get(tokenizer, {})
    recipes = _RECIPE_OF_TABLE | {"bm25": bm25 | {"normalize": False, "versions": versions}}
    recipes[_DENSE_TABLE] = recipes[_DENSE_TABLE] | {"tolerance": _dense_tolerance(queries)}
    if not {"bm25", "dense"} <= task.candidate_subsets.keys():
        del recipes["reranking_hybrid"]
    return {
        name: {
            "table": None if subset.config == name else subset.config,
            "depth": subset.top_k,
            "safeguard": True if subset.safeguard_positive_rows is not None else None,
            "recipe": recipes.get(subset.config),
        }
        for name, subset in task.candidate_subsets.items()
    }


def _dense_tolerance(queries: int) -> Decimal:
    """The published scores were computed in bfloat16. This allows twice the effect that figures.md reports for that."""
    return max(Decimal("0.01"), min(rounded(2 / max(1, queries), 2), WIDEST_TOLERANCE))
