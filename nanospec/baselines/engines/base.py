"""What an engine takes and gives."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from nanospec.baselines.cache import Cache
from nanospec.baselines.tokenizers import Numbered, numbered_tokens
from nanospec.scoring.ranking import Ranking

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@dataclass(frozen=True)
class Search:
    """One retrieval job. `folder` is where a recipe's relative paths start; `sources` are what it fuses."""

    corpus: Mapping[str, str]
    queries: Mapping[str, str]
    language: str
    depth: int
    cache: Cache
    folder: Path
    trust_remote_code: bool
    sources: Sequence[Ranking]
    exclude_self_matches: bool = False

    def tokens(self, tokenizer: str, stemmer: str | None, normalize: bool) -> tuple[Numbered, Numbered]:
        """The tokens of the documents, and of the queries."""
        texts = [*self.corpus.values(), *self.queries.values()]
        tokens = numbered_tokens(texts, tokenizer, stemmer, normalize, self.cache)
        return tokens[: len(self.corpus)], tokens[len(self.corpus) :]


def best_first(scores: NDArray[np.floating], depth: int) -> list[int]:
    """The positions of the highest scores. Ties keep corpus order."""
    import numpy as np

    if depth >= len(scores):
        return np.argsort(-scores, kind="stable").tolist()  # type: ignore[no-any-return]
    contenders = np.flatnonzero(scores >= np.partition(scores, -depth)[-depth])
    return contenders[np.argsort(-scores[contenders], kind="stable")[:depth]].tolist()  # type: ignore[no-any-return]


def vocabulary_size(documents: Numbered) -> int:
    """Documents are numbered first, so a query's token with this number or a higher one is in none of them."""
    return max((max(tokens) for tokens in documents if tokens), default=-1) + 1


def spelled(tokens: Iterable[int]) -> str:
    """For Lucene's whitespace analyzer. A real token may be a space or punctuation."""
    return " ".join(map(str, tokens))
