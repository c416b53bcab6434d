"""Cached tokenization, with the tokenizer and the stemmer that a recipe names."""

from __future__ import annotations

import sys
from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from importlib import import_module
from itertools import accumulate, count, pairwise

from nanospec.baselines.cache import Cache, Codec, digest_texts
from nanospec.baselines.tokenizers.base import Tokenizer
from nanospec.baselines.tokenizers.folding import fold, without_punctuation
from nanospec.baselines.versions import install_command, installed_version, installed_versions
from nanospec.core import progress
from nanospec.core.errors import UnavailableError
from nanospec.core.extras import import_extra, require_extra
from nanospec.spec.tokenization import TOKENIZERS

Numbered = list["array[int]"]

_BATCH_TEXTS = 2000
_ALL_STEMMERS = "3.1.0"


def tokenizer_named(name: str) -> Tokenizer:
    tokenizer: Tokenizer = getattr(import_module(f"{__name__}.{TOKENIZERS[name]}"), name.upper())
    return tokenizer


def tokenizer_versions(name: str, stemmer: str | None) -> dict[str, str]:
    """The versions that decide the tokens. Raises UnavailableError if a package is missing."""
    tokenizer = tokenizer_named(name)
    if tokenizer.module:
        require_extra(tokenizer.module, tokenizer.extra)
    if stemmer and not has_stemmer(stemmer):
        remedy = install_command("pystemmer", _ALL_STEMMERS)
        raise UnavailableError(f"PyStemmer {installed_version('pystemmer')} has no `{stemmer}` stemmer; {remedy}")
    return installed_versions([*tokenizer.packages, *(["pystemmer"] if stemmer else [])])


def has_stemmer(name: str) -> bool:
    return name in import_extra("Stemmer", "bm25s").algorithms()


def tokenize(texts: Sequence[str], name: str, stemmer: str | None, normalize: bool) -> Iterator[list[str]]:
    split = tokenizer_named(name).split
    stem = import_extra("Stemmer", "bm25s").Stemmer(stemmer, 100_000).stemWords if stemmer else list
    with progress.step(f"Tokenizing with {name}", len(texts)) as advance:
        for start in range(0, len(texts), _BATCH_TEXTS):
            batch = texts[start : start + _BATCH_TEXTS]
            if normalize:
                folded = [fold(text, turkic=name == "turkic") for text in batch]
                yield from map(stem, map(without_punctuation, split(folded)))
            else:
                yield from map(stem, split(batch))
            advance(len(batch))


def numbered_tokens(texts: Sequence[str], name: str, stemmer: str | None, normalize: bool, cache: Cache) -> Numbered:
    """Tokens as numbers, in the order in which they first occur. BM25 needs no more, and they take little memory."""

    def compute() -> Numbered:
        numbering: dict[str, int] = defaultdict(count().__next__)
        return [array("i", map(numbering.__getitem__, tokens)) for tokens in tokenize(texts, name, stemmer, normalize)]

    def decode(payload: bytes) -> Numbered:
        flat = array("i", payload)
        return [flat[start:end] for start, end in pairwise(accumulate(flat[: len(texts)], initial=len(texts)))]

    codec: Codec[Numbered] = Codec("tokens", lambda tokens: b"".join([array("i", map(len, tokens)), *tokens]), decode)
    key = [name, stemmer, normalize, tokenizer_versions(name, stemmer), sys.byteorder, digest_texts(texts)]
    return cache.get(codec, key, compute)[0]
