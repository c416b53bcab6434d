"""Cached tokenization, with the tokenizer and the stemmer that a recipe names."""

from __future__ import annotations

import json
import sys
from collections.abc import Sequence
from importlib import import_module

from nanospec.baselines.cache import Cache, Codec, digest_texts
from nanospec.baselines.tokenizers.base import Tokenizer, Tokens
from nanospec.baselines.versions import installed_versions
from nanospec.core import progress
from nanospec.core.extras import import_extra, require_extra
from nanospec.spec.tokenization import TOKENIZERS

_BATCH_TEXTS = 2000
_TOKENS: Codec[Tokens] = Codec("tokens", lambda tokens: json.dumps(tokens, separators=(",", ":")).encode(), json.loads)


def _named(name: str) -> Tokenizer:
    tokenizer: Tokenizer = getattr(import_module(f"{__name__}.{TOKENIZERS[name]}"), name.upper())
    return tokenizer


def tokenizer_versions(name: str, stemmer: str | None) -> dict[str, str]:
    """The versions that decide the tokens. Raises UnavailableError if a package is missing."""
    tokenizer = _named(name)
    if tokenizer.module:
        require_extra(tokenizer.module, tokenizer.extra)
    if stemmer:
        require_extra("Stemmer", "bm25s")
    return installed_versions([*tokenizer.packages, *(["pystemmer"] if stemmer else [])])


def tokenize(texts: Sequence[str], name: str, stemmer: str | None, cache: Cache) -> Tokens:
    def compute() -> Tokens:
        split = _named(name).split
        stem = import_extra("Stemmer", "bm25s").Stemmer(stemmer, 100_000).stemWords if stemmer else iter
        tokens: Tokens = []
        with progress.step(f"Tokenizing with {name}", len(texts)) as advance:
            for start in range(0, len(texts), _BATCH_TEXTS):
                batch = split(texts[start : start + _BATCH_TEXTS])
                tokens += [list(map(sys.intern, stem(own))) for own in batch]  # one string for each distinct token
                advance(len(batch))
        return tokens

    return cache.get(_TOKENS, [name, stemmer, tokenizer_versions(name, stemmer), digest_texts(texts)], compute)[0]
