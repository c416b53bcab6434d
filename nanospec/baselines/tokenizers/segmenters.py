"""Word segmenters. All but `kiwi_stems` are set up as the published sets use them."""

from __future__ import annotations

import logging
import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, islice
from typing import Any

from nanospec.baselines.tokenizers.base import Tokenizer, Tokens

PIECE_CHARACTERS = 4000


def _in_pieces(segment: Callable[[list[str]], Iterable[Iterable[str]]]) -> Callable[[Sequence[str]], Tokens]:
    """A segmenter gets each text in consecutive pieces. A word on a boundary is cut, as in the published lists."""

    def split(texts: Sequence[str]) -> Tokens:
        pieces = [[text[at : at + PIECE_CHARACTERS] for at in range(0, len(text), PIECE_CHARACTERS)] for text in texts]
        segmented = iter(segment(list(chain.from_iterable(pieces))))
        return [list(chain.from_iterable(islice(segmented, len(own)))) for own in pieces]

    return split


@cache
def _kiwi_model() -> Any:
    from kiwipiepy import Kiwi

    return Kiwi(num_workers=-1)


def _kiwi(pieces: list[str]) -> Iterable[list[str]]:
    return ([token.form for token in tokens] for tokens in _kiwi_model().tokenize(pieces))


def _kiwi_stems(pieces: list[str]) -> Iterable[list[str]]:
    """Without particles and endings, whose tags start with J and E. In a short query they weigh as much as a noun."""
    return ([token.form for token in tokens if token.tag[0] not in "JE"] for tokens in _kiwi_model().tokenize(pieces))


def _newmm(pieces: list[str]) -> Iterable[list[str]]:
    from pythainlp.tokenize import word_tokenize

    return (word_tokenize(piece, engine="newmm") for piece in pieces)


@cache
def _fugashi_model() -> Any:
    import fugashi
    import unidic_lite

    # Left to itself, fugashi prefers the full UniDic wherever that is installed.
    return fugashi.Tagger(f'-r "{unidic_lite.DICDIR}/mecabrc" -d "{unidic_lite.DICDIR}"')


def _fugashi(pieces: list[str]) -> Iterable[list[str]]:
    return ([word.surface for word in _fugashi_model()(piece)] for piece in pieces)


def _jieba(pieces: list[str]) -> Iterable[list[str]]:
    with warnings.catch_warnings(action="ignore"):
        import jieba

    jieba.setLogLevel(logging.WARNING)
    return (jieba.lcut(piece) for piece in pieces)


def _pyvi(pieces: list[str]) -> Iterable[list[str]]:
    with warnings.catch_warnings(action="ignore"):
        from pyvi import ViTokenizer

    return (
        [token for token in ViTokenizer.tokenize(piece).lower().split() if any(map(str.isalnum, token))]
        for piece in pieces
    )


KIWI = Tokenizer(_in_pieces(_kiwi), ("kiwipiepy", "kiwipiepy-model"), "kiwipiepy", "ko")
KIWI_STEMS = replace(KIWI, split=_in_pieces(_kiwi_stems))
NEWMM = Tokenizer(_in_pieces(_newmm), ("pythainlp",), "pythainlp", "th")
FUGASHI = Tokenizer(_in_pieces(_fugashi), ("fugashi", "unidic-lite"), "fugashi", "ja")
JIEBA = Tokenizer(_in_pieces(_jieba), ("jieba",), "jieba", "zh")
PYVI = Tokenizer(_in_pieces(_pyvi), ("pyvi",), "pyvi", "vi")
