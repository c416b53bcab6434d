"""A recipe's `normalize`: folds different encodings and spellings of a word into one form."""

from __future__ import annotations

import re
import unicodedata

_SOFT_HYPHEN_AND_TATWEEL = re.compile("[\u00ad\u0640]")
_VOWEL_POINTS = re.compile(
    "[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7"  # Hebrew
    "\u0610-\u061a\u064b-\u065f\u0670\u06d6-\u06dc\u06df-\u06e4\u06e7\u06e8\u06ea-\u06ed]"  # Arabic
)
_RESPELLED = {
    "i\u0307": "i",  # what case folding makes of İ
    # NFKC splits the Thai and Lao vowel am, and no segmenter's dictionary knows it in two parts.
    "\u0e4d\u0e32": "\u0e33",
    "\u0ecd\u0eb2": "\u0eb3",
    # Persian yeh, kaf and heh take the Arabic forms, which stemmers and analyzers of both languages know.
    "\u06cc": "\u064a",
    "\u0649": "\u064a",
    "\u06a9": "\u0643",
    "\u06c0": "\u0647",
    **{chr(zero + digit): str(digit) for zero in (0x660, 0x6F0) for digit in range(10)},
}
_TO_RESPELL = re.compile("|".join(_RESPELLED))

# Vietnamese puts the tone of a final oa, oe or uy on either vowel. Only whole syllables match, to spare Italian `cioè`.
_TONE_FIRST = {
    unicodedata.normalize("NFC", first + second + tone): unicodedata.normalize("NFC", first + tone + second)
    for first, second in ("oa", "oe", "uy")
    for tone in "\u0300\u0301\u0303\u0309\u0323"
}
_TONE_LAST = re.compile(rf"\b([cknt]h|ng|tr|[bdđghlmnrstvx])?({'|'.join(_TONE_FIRST)})\b")


def fold(text: str, *, turkic: bool = False) -> str:
    """With `turkic`, I is the capital of ı. Accents and the combining marks of other scripts stay."""
    if text.isascii() and not turkic:
        return text.lower()
    text = unicodedata.normalize("NFKC", _SOFT_HYPHEN_AND_TATWEEL.sub("", text))
    text = unicodedata.normalize("NFC", (text.replace("I", "ı") if turkic else text).casefold())
    text = _TO_RESPELL.sub(lambda found: _RESPELLED[found[0]], _VOWEL_POINTS.sub("", text))
    return _TONE_LAST.sub(lambda found: (found[1] or "") + _TONE_FIRST[found[2]], text)


def fold_for_analyzer(text: str, language: str) -> str:
    """Lucene's analyzers drop punctuation themselves, but keep emoji as tokens."""
    import regex

    folded = fold(text, turkic=language == "tr")
    return folded if folded.isascii() else regex.sub(r"[\p{Extended_Pictographic}\p{Regional_Indicator}]", " ", folded)


def without_punctuation(tokens: list[str]) -> list[str]:
    """The tokens that have a letter or a digit."""
    return [token for token in tokens if token.isalnum() or any(map(str.isalnum, token))]
