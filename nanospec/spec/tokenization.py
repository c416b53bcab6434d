"""Which tokenizer and stemmer a language gets: in the published sets, and in a new group."""

from __future__ import annotations

STEMMER_OF_LANGUAGE = {
    "ar": "arabic", "ca": "catalan", "cs": "czech", "da": "danish", "de": "german", "el": "greek", "en": "english",
    "eo": "esperanto", "es": "spanish", "et": "estonian", "eu": "basque", "fa": "persian", "fi": "finnish",
    "fr": "french", "ga": "irish", "hi": "hindi", "hu": "hungarian", "hy": "armenian", "id": "indonesian",
    "it": "italian", "lt": "lithuanian", "nb": "norwegian", "ne": "nepali", "nl": "dutch", "nn": "norwegian",
    "no": "norwegian", "pl": "polish", "pt": "portuguese", "ro": "romanian", "ru": "russian", "sr": "serbian",
    "st": "sesotho", "sv": "swedish", "ta": "tamil", "tr": "turkish", "yi": "yiddish",
}  # fmt: skip
STEMMERS = sorted({*STEMMER_OF_LANGUAGE.values(), "porter", "dutch_porter"})

# MTEB and Belebele name languages by ISO 639-3. These are the ones for which the choice of tokenizer depends on it.
_TWO_LETTER_CODES = {
    "ara": "ar", "arb": "ar", "ben": "bn", "bod": "bo", "cat": "ca", "ces": "cs", "cmn": "zh", "dan": "da",
    "deu": "de", "dzo": "dz", "ell": "el", "eng": "en", "epo": "eo", "est": "et", "eus": "eu", "fas": "fa",
    "fin": "fi", "fra": "fr", "gle": "ga", "hin": "hi", "hun": "hu", "hye": "hy", "ind": "id", "ita": "it",
    "jpn": "ja", "khm": "km", "kor": "ko", "lao": "lo", "lit": "lt", "mya": "my", "nep": "ne", "nld": "nl",
    "nno": "nn", "nob": "nb", "nor": "no", "pes": "fa", "pol": "pl", "por": "pt", "ron": "ro", "rus": "ru",
    "sot": "st", "spa": "es", "srp": "sr", "swe": "sv", "tam": "ta", "tel": "te", "tha": "th", "tur": "tr",
    "ukr": "uk", "vie": "vi", "yid": "yi", "zho": "zh",
}  # fmt: skip
_SEGMENTERS = {"ko": "kiwi", "th": "newmm", "ja": "fugashi", "zh": "jieba", "vi": "pyvi"}
_PUBLISHED = _SEGMENTERS | {"en": "english", "bn": "whitespace", "te": "whitespace"}
_PUBLISHED_WITH_STEMMER = ("ar", "de", "es", "fi", "fr", "hi", "id", "ru")
_UNSPACED_WITHOUT_SEGMENTER = ("bo", "dz", "km", "lo", "my", "yue", "multilingual")


def primary_language(language: str) -> str:
    primary = language.partition("-")[0]
    return _TWO_LETTER_CODES.get(primary, primary)


def published_tokenizer(language: str, *, code: bool = False) -> tuple[str, str | None]:
    """The tokenizer and stemmer behind the published BM25 lists."""
    primary = "" if code else primary_language(language)
    return _PUBLISHED.get(primary, "regex"), STEMMER_OF_LANGUAGE[
        primary
    ] if primary in _PUBLISHED_WITH_STEMMER else None


def default_tokenizer(language: str) -> tuple[str, str | None]:
    """For a new group: a segmenter where one is needed, combining marks kept, and a stemmer where there is one."""
    primary = primary_language(language)
    fallback = "bigrams" if primary in _UNSPACED_WITHOUT_SEGMENTER else "unicode"
    return _SEGMENTERS.get(primary, fallback), STEMMER_OF_LANGUAGE.get(primary)
