"""The tokenizers, stemmers and analyzers that a recipe may name, and which of them a language gets."""

from __future__ import annotations

from nanospec.core.languages import primary_language

# Maps each tokenizer to its module in baselines/tokenizers, where it has the same name in capitals.
TOKENIZERS = {
    **dict.fromkeys(("english", "regex", "whitespace", "unicode", "turkic", "bigrams"), "words"),
    **dict.fromkeys(("kiwi", "kiwi_stems", "newmm", "fugashi", "jieba", "pyvi"), "segmenters"),
}
# A recipe names this tokenizer if the publisher's is not known. Such a recipe cannot be run.
UNKNOWN_TOKENIZER = "unknown"
# Anserini silently analyses any other language as English.
ANALYZER_LANGUAGES = tuple("ar bn da de en es fa fi fr hi hu id it ja ko nl no pl pt ru sv te th tr uk zh".split())  # noqa: SIM905
STEMMER_OF_LANGUAGE = {
    "ar": "arabic", "ca": "catalan", "cs": "czech", "da": "danish", "de": "german", "el": "greek", "en": "english",
    "eo": "esperanto", "es": "spanish", "et": "estonian", "eu": "basque", "fa": "persian", "fi": "finnish",
    "fr": "french", "ga": "irish", "hi": "hindi", "hu": "hungarian", "hy": "armenian", "id": "indonesian",
    "it": "italian", "lt": "lithuanian", "nb": "norwegian", "ne": "nepali", "nl": "dutch", "nn": "norwegian",
    "no": "norwegian", "pl": "polish", "pt": "portuguese", "ro": "romanian", "ru": "russian", "sr": "serbian",
    "st": "sesotho", "sv": "swedish", "ta": "tamil", "tr": "turkish", "yi": "yiddish",
}  # fmt: skip
STEMMERS = sorted({*STEMMER_OF_LANGUAGE.values(), "porter", "dutch_porter"})

SEGMENTERS = {"ko": "kiwi", "th": "newmm", "ja": "fugashi", "zh": "jieba", "vi": "pyvi"}
_OWN_TOKENIZERS = SEGMENTERS | {"ko": "kiwi_stems", "tr": "turkic", "az": "turkic"}
_PUBLISHED = SEGMENTERS | {"en": "english", "bn": "whitespace", "te": "whitespace"}
_PUBLISHED_WITH_STEMMER = ("ar", "de", "es", "fi", "fr", "hi", "id", "ru")
_UNSPACED_WITHOUT_SEGMENTER = ("bo", "dz", "km", "lo", "my", "yue", "multilingual")


def published_tokenizer(language: str, *, code: bool = False) -> tuple[str, str | None]:
    """The tokenizer and stemmer behind the published BM25 lists."""
    primary = "" if code else primary_language(language)
    stemmer = STEMMER_OF_LANGUAGE[primary] if primary in _PUBLISHED_WITH_STEMMER else None
    return _PUBLISHED.get(primary, "regex"), stemmer


def default_tokenizer(language: str) -> tuple[str, str | None]:
    """The tokenizer and stemmer for a new group: a segmenter if the language needs one, and a stemmer if it has one."""
    primary = primary_language(language)
    fallback = "bigrams" if primary in _UNSPACED_WITHOUT_SEGMENTER else "unicode"
    return _OWN_TOKENIZERS.get(primary, fallback), STEMMER_OF_LANGUAGE.get(primary)


def analyzer_for(language: str) -> str:
    primary = primary_language(language)
    return "no" if primary in ("nb", "nn") else primary


def tokens_for(language: str, chosen: tuple[str, str | None], chosen_for: str) -> tuple[str, str | None] | None:
    """Translates the tokenizer and stemmer `chosen` for one language into those for another.

    That works if they were nanospec's or the publisher's default for `chosen_for`. Otherwise it returns None.
    """
    tokenizer, stemmer = default_tokenizer(chosen_for)
    if chosen in ((tokenizer, stemmer), (tokenizer, None), (SEGMENTERS.get(primary_language(chosen_for)), None)):
        return default_tokenizer(language)
    return published_tokenizer(language) if chosen == published_tokenizer(chosen_for) else None


def suits(language: str, chosen: tuple[str, str | None]) -> bool:
    """Whether this tokenizer and stemmer are a default for the language: nanospec's, or the publisher's for text or
    code."""
    spaced = published_tokenizer(language)[0] not in SEGMENTERS.values()
    return chosen in (
        default_tokenizer(language),
        published_tokenizer(language, code=spaced),
        published_tokenizer(language),
    )
