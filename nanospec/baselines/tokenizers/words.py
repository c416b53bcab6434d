"""Tokenizers for scripts that put spaces between words."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

from nanospec.baselines.tokenizers.base import Tokenizer, Tokens

ENGLISH_STOP_WORDS = frozenset(
    """a an and are as at be been being but by for from had has have he her hers him his i if in into is it its itself
    me my myself of on or our ours ourselves she so than that the their theirs them themselves then there these they
    this those to too up very was we were what when where which who whom why will with you your yours yourself
    yourselves""".split()  # noqa: SIM905
)
_ASCII_RUN = re.compile(r"[A-Za-z0-9]+")
_WORD = re.compile(r"\w+")
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"


class _PorterStems(dict[str, str]):
    """Each spelling's stem, or '' for a stop word. Stemming a spelling only once is most of the speed."""

    def __init__(self) -> None:
        from nltk.stem.porter import PorterStemmer

        self._stem = PorterStemmer().stem

    def __missing__(self, word: str) -> str:
        lower = word.lower()
        if lower != word:
            self[word] = self[lower]
        else:
            self[word] = "" if word in ENGLISH_STOP_WORDS else self._stem(word)
        return self[word]


@cache
def _porter_stems() -> _PorterStems:
    return _PorterStems()


def _english(texts: Sequence[str]) -> Tokens:
    stem_of = _porter_stems().__getitem__
    return [list(filter(None, map(stem_of, _ASCII_RUN.findall(text)))) for text in texts]


def _folded(text: str) -> str:
    # Lower-casing the Turkish İ leaves a dot above the i, which would part it from the same word in lower case.
    return unicodedata.normalize("NFKC", text).lower().replace("i\u0307", "i")


def _words_with_marks(texts: Sequence[str]) -> Tokens:
    import regex

    word = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*")
    return [word.findall(_folded(text).replace("\u200d", "")) for text in texts]


def _turkic(texts: Sequence[str]) -> Tokens:
    """In Turkish and Azerbaijani, I is the capital of ı, and İ that of i."""
    return _words_with_marks([unicodedata.normalize("NFKC", text).replace("I", "ı") for text in texts])


def _bigrams(texts: Sequence[str]) -> Tokens:
    import regex

    run = regex.compile(rf"((?:[{_UNSPACED}ー]\p{{M}}*)+)|([^{_UNSPACED}ー]+)")
    letter = regex.compile(r"\P{M}\p{M}*")

    def split(word: str) -> list[str]:
        tokens = []
        for unspaced, other in run.findall(word):
            letters = letter.findall(unspaced)
            tokens += list(map(str.__add__, letters, letters[1:])) or [unspaced or other]
        return tokens

    return [[token for word in words for token in split(word)] for words in _words_with_marks(texts)]


ENGLISH = Tokenizer(_english, ("nltk",), "nltk")
REGEX = Tokenizer(lambda texts: [_WORD.findall(text.lower()) for text in texts])
WHITESPACE = Tokenizer(lambda texts: [text.lower().split() for text in texts])
UNICODE = Tokenizer(_words_with_marks, ("regex",))
BIGRAMS = Tokenizer(_bigrams, ("regex",))
TURKIC = Tokenizer(_turkic, ("regex",))
