"""Language tags and names. MTEB and Belebele write tags by ISO 639-3, others by ISO 639-1."""

# The names are not taken from a locale library, because its next release could change the generated pages.
_TABLE = """Amharic am amh, Arabic ar ara arb, Armenian hy hye, Assamese as asm, Azerbaijani az aze azj, Basque eu eus,
    Bengali bn ben, Bulgarian bg bul, Burmese my mya, Catalan ca cat, Chinese zh zho cmn, Croatian hr hrv, Czech cs ces,
    Danish da dan, Dutch nl nld, Dzongkha dz dzo, English en eng, Esperanto eo epo, Estonian et est, Finnish fi fin,
    French fr fra, German de deu, Greek el ell, Gujarati gu guj, Hebrew he heb, Hindi hi hin, Hungarian hu hun,
    Indonesian id ind, Irish ga gle, Italian it ita, Japanese ja jpn, Kannada kn kan, Khmer km khm, Korean ko kor,
    Lao lo lao, Latvian lv lav, Lithuanian lt lit, Malay ms msa, Malayalam ml mal, Marathi mr mar, Nepali ne nep,
    Norwegian no nor, Norwegian nb nob, Norwegian nn nno, Odia or ori, Persian fa fas pes, Polish pl pol,
    Portuguese pt por, Punjabi pa pan, Romanian ro ron, Russian ru rus, Serbian sr srp, Sesotho st sot, Slovak sk slk,
    Slovenian sl slv, Spanish es spa, Swahili sw swa, Swedish sv swe, Tamil ta tam, Telugu te tel, Thai th tha,
    Tibetan bo bod, Turkish tr tur, Ukrainian uk ukr, Urdu ur urd, Vietnamese vi vie, Yiddish yi yid, Yoruba yo yor"""
_LANGUAGES = {code: (name, codes[0]) for name, *codes in map(str.split, _TABLE.split(",")) for code in codes}
_NO_REGIONS = "cs da el en eo fa he hi hy ja ko lo nb nn or sw ta te uk ur yi yo zh".split()  # noqa: SIM905
_SPOKEN_THERE = "ar-dz ca-es de-it en-ca en-my es-ar es-pa es-sv eu-es fr-ca fr-dz ms-my sv-fi ta-my zh-my".split()  # noqa: SIM905
_WRITTEN_RIGHT_TO_LEFT = "acm apc ar ars ary arz ckb dv fa he pbt pnb prs ps sd snd ug ur yi".split()  # noqa: SIM905
# Any other language of the table is written in Latin letters.
_SCRIPTS = {
    "Arabic": "acm apc ar ars ary arz ckb fa pbt pnb prs ps sd ug ur", "Armenian": "hy", "Bengali": "as bn",
    "Cyrillic": "be bg kk ky mk mn ru sr tg uk", "Devanagari": "hi mr ne sa", "Ethiopic": "am ti", "Georgian": "ka",
    "Greek": "el", "Gujarati": "gu", "Gurmukhi": "pa", "Han": "ja yue zh", "Hangul": "ko", "Hebrew": "he yi",
    "Hiragana": "ja", "Kannada": "kn", "Katakana": "ja", "Khmer": "km", "Lao": "lo", "Latin": "sr", "Malayalam": "ml",
    "Myanmar": "my", "Oriya": "or", "Sinhala": "si", "Tamil": "ta", "Telugu": "te", "Thaana": "dv", "Thai": "th",
    "Tibetan": "bo dz",
}  # fmt: skip
_SCRIPT_TAGS = {
    "latn": "Latin",
    "cyrl": "Cyrillic",
    "arab": "Arabic",
    "deva": "Devanagari",
    "hans": "Han",
    "hant": "Han",
}


def primary_language(tag: str) -> str:
    """The tag's main language, as its shortest code: `pt` for `pt-BR`, and `th` for `tha`."""
    code = tag.partition("-")[0]
    return _LANGUAGES[code][1] if code in _LANGUAGES else code


def language_name(tag: str) -> str:
    """A name such as `Korean (ko)`. An unknown tag is returned as it is."""
    known = _LANGUAGES.get(primary_language(tag))
    return f"{known[0]} ({tag})" if known else "Multilingual" if tag == "multilingual" else tag


def language_pair(tag: str) -> tuple[str, str] | None:
    """The two languages of a tag such as `es-en`, or None if its second part is probably a region."""
    first, _, second = tag.partition("-")
    if second.lower() not in _LANGUAGES or primary_language(first) == primary_language(second.lower()):
        return None
    may_be_a_region = len(second) == 2 and second.lower() not in _NO_REGIONS
    if may_be_a_region and (second.isupper() or f"{primary_language(first)}-{second}" in _SPOKEN_THERE):
        return None
    return first, second.lower()


def direction_of(tag: str) -> str:
    """The value of HTML's `dir`. A script in the tag, as in `az-Arab`, overrides the language's usual one."""
    if script := _script_in(tag):
        return "rtl" if script in ("arab", "hebr", "thaa", "syrc", "nkoo", "adlm") else "ltr"
    return "auto" if tag == "multilingual" else "rtl" if primary_language(tag) in _WRITTEN_RIGHT_TO_LEFT else "ltr"


def scripts_of(tag: str) -> list[str]:
    """Unicode's names of the scripts that a language is written in; none if they are not known here."""
    if script := _script_in(tag):
        return [_SCRIPT_TAGS[script]] if script in _SCRIPT_TAGS else []
    code = primary_language(tag)
    return [name for name, codes in _SCRIPTS.items() if code in codes.split()] or ["Latin"] * (code in _LANGUAGES)


def _script_in(tag: str) -> str | None:
    return next((part.lower() for part in tag.split("-")[1:] if len(part) == 4 and part.isalpha()), None)
