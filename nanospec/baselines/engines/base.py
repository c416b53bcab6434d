"""What an engine takes and gives."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

from nanospec.baselines.cache import Cache
from nanospec.baselines.tokenizers import TOKENIZERS, tokenize
from nanospec.baselines.tokenizers.base import Tokens
from nanospec.spec.recipes import BaseRecipe
from nanospec.spec.tokenization import STEMMERS
from nanospec.spec.yaml.parsing import choose_from

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

R = TypeVar("R", bound=BaseRecipe)


@dataclass(frozen=True)
class Ranking:
    """Each query's ids, best first, with the queries that BM25 could do nothing for.

    `ties` holds, where an engine knows them, the positions in each list that score the same as the one before.
    """

    lists: dict[str, list[str]]
    ties: dict[str, list[int]] = field(default_factory=dict)
    without_tokens: list[str] = field(default_factory=list)
    without_hits: list[str] = field(default_factory=list)
    versions: dict[str, str] = field(default_factory=dict)
    cached: bool = False


@dataclass(frozen=True)
class Search:
    """One retrieval job. `folder` is where a recipe's relative paths start; `source` gives another subset's lists."""

    corpus: Mapping[str, str]
    queries: Mapping[str, str]
    language: str
    depth: int
    cache: Cache
    folder: Path
    trust_remote_code: bool
    source: Callable[[str], Ranking]
    brief: bool = False

    def tokens(self, tokenizer: str, stemmer: str | None) -> tuple[Tokens, Tokens]:
        """The tokens of the documents, and of the queries."""
        tokens = tokenize([*self.corpus.values(), *self.queries.values()], tokenizer, stemmer, self.cache)
        return tokens[: len(self.corpus)], tokens[len(self.corpus) :]


class RecipeFault(NamedTuple):
    key: str
    message: str
    remedy: str


@dataclass(frozen=True)
class Engine(Generic[R]):
    """`versions` gives all that a result depends on besides data and recipe, or raises UnavailableError; an engine
    without it is not cached. `faults` finds what a recipe gets wrong, with the task's language if that is known."""

    rank: Callable[[R, Search], Ranking]
    versions: Callable[[R, Search], dict[str, str]] | None
    faults: Callable[[R, str | None], Iterator[RecipeFault]]


def tokenizer_faults(tokenizer: str | None, stemmer: str | None) -> Iterator[RecipeFault]:
    if tokenizer is not None and tokenizer not in TOKENIZERS:
        yield RecipeFault("tokenizer", f"no tokenizer is named `{tokenizer}`", choose_from(tokenizer, TOKENIZERS))
    if stemmer is not None and stemmer not in STEMMERS:
        yield RecipeFault("stemmer", f"no stemmer is named `{stemmer}`", choose_from(stemmer, STEMMERS))


def best_first(scores: NDArray[np.floating], depth: int) -> list[int]:
    """The positions of the highest scores. Ties keep corpus order."""
    import numpy as np

    if depth >= len(scores):
        return np.argsort(-scores, kind="stable").tolist()  # type: ignore[no-any-return]
    contenders = np.flatnonzero(scores >= np.partition(scores, -depth)[-depth])
    return contenders[np.argsort(-scores[contenders], kind="stable")[:depth]].tolist()  # type: ignore[no-any-return]
