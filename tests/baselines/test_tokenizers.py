import unicodedata

import pytest
import Stemmer

from nanospec.baselines.tokenizers import tokenize, tokenizer_versions
from nanospec.core.errors import UnavailableError
from nanospec.spec.tokenization import STEMMERS, TOKENIZERS, default_tokenizer, published_tokenizer


def tokens(text, name, stemmer=None, normalize=False):
    return next(tokenize([text], name, stemmer, normalize))


@pytest.mark.parametrize(
    ("name", "stemmer", "text", "expected"),
    [
        ("english", None, "The Running dogs of café 42", ["run", "dog", "caf", "42"]),
        ("regex", "german", "Die Häuser, 2", ["die", "haus", "2"]),
        ("regex", None, "हिन्दी", ["ह", "न", "द"]),
        ("unicode", None, "हिन्दी भाषा, İzmir Cafe\u0301", ["हिन्दी", "भाषा", "izmir", "café"]),
        ("turkic", None, "IŞIK İzmir I\u0307l ılık", ["ışık", "izmir", "il", "ılık"]),
        ("unicode", None, "IŞIK", ["işik"]),
        ("whitespace", None, "A b,  C", ["a", "b,", "c"]),
        ("bigrams", None, "東京都 in ລາວ 山x", ["東京", "京都", "in", "ລາ", "າວ", "山", "x"]),
        ("kiwi_stems", None, "학교에 갑니다", ["학교", "가"]),
        ("kiwi", None, "Seoul 학교에!", ["Seoul", "학교", "에", "!"]),
        ("newmm", None, "ฉันกินข้าว Bangkok", ["ฉัน", "กินข้าว", " ", "Bangkok"]),
        ("fugashi", None, "猫が好きです", ["猫", "が", "好き", "です"]),
        ("jieba", None, "我来到北京", ["我", "来到", "北京"]),
        ("pyvi", None, "Học sinh ở Hà Nội.", ["học_sinh", "ở", "hà_nội"]),
    ],
)
def test_tokens(name, stemmer, text, expected):
    assert tokens(text, name, stemmer) == expected


@pytest.mark.parametrize(
    ("name", "one", "other"),
    [
        ("fugashi", "ＶＰＮのﾊﾟｽﾜｰﾄﾞ。", "vpnのパスワード"),
        ("jieba", "VPN，密码１２", "vpn 密码12"),
        ("newmm", "ตั้งค่า VPN!", "ตั้งค่า vpn"),
        ("kiwi", unicodedata.normalize("NFD", "학교에 VPN?"), "학교에 vpn"),
        ("pyvi", "Hoà bình, thuỷ thủ khoẻ", "hòa bình, thủy thủ khỏe"),
        ("regex", "Stra\u00adße _", "STRASSE"),
        ("regex", "שָׁלוֹם", "שלום"),
        ("unicode", "كِتَـاب علي ١٢", "کتاب علی ۱۲"),
        ("unicode", "ΟΔΟΣ ٣", "οδοσ 3"),
        ("english", "ﬁles", "Files"),
        ("whitespace", "İzmir –", "izmir"),
    ],
)
def test_normalize_gives_the_forms_of_a_text_the_same_tokens(name, one, other):
    assert tokens(one, name) != tokens(other, name)
    assert tokens(one, name, normalize=True) == tokens(other, name, normalize=True) != []


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("turkic", "IŞIK İzmir I\u0307l ılık", ["ışık", "izmir", "il", "ılık"]),
        ("turkic", "ILIK", ["ılık"]),
        ("newmm", "น้ำ ทำงาน", ["น้ำ", "ทำงาน"]),
        ("unicode", "हिन्दी भाषा, தமிழ் বাংলা", ["हिन्दी", "भाषा", "தமிழ்", "বাংলা"]),
        ("unicode", "quý hoàng cioè café", ["quý", "hoàng", "cioè", "café"]),
        ("unicode", "בֵּית־סֵפֶר", ["בית", "ספר"]),
    ],
)
def test_normalize_keeps_what_tells_words_apart(name, text, expected):
    assert tokens(text, name, normalize=True) == expected


@pytest.mark.parametrize("normalize", [False, True])
@pytest.mark.parametrize("name", list(TOKENIZERS))
def test_an_empty_text_has_no_tokens_and_keeps_its_place(name, normalize):
    assert [bool(own) for own in tokenize(["word", "", "word"], name, None, normalize)] == [
        True,
        False,
        True,
    ]


def test_a_segmenter_gets_pieces_of_4000_characters():
    assert tokens("x" * 3998 + "abcd", "jieba") == ["x" * 3998 + "ab", "cd"]


def test_the_stemmers_are_snowballs_and_a_later_one_names_its_release():
    later = set(STEMMERS) - set(Stemmer.algorithms())
    assert set(Stemmer.algorithms()) <= set(STEMMERS)
    assert later <= {"czech", "persian", "polish", "sesotho"}
    for stemmer in later:
        with pytest.raises(UnavailableError, match=r"pip install pystemmer==3\.1\.0"):
            tokenizer_versions("unicode", stemmer)


def test_a_new_group_keeps_marks_where_the_published_sets_do_not():
    assert published_tokenizer("hi") == ("regex", "hindi")
    assert default_tokenizer("hi") == ("unicode", "hindi")
    assert default_tokenizer("tha") == ("newmm", None)
    assert default_tokenizer("deu-Latn") == ("unicode", "german")
    assert published_tokenizer("pl") == ("regex", None)
    assert published_tokenizer("en", code=True) == ("regex", None)
    assert [default_tokenizer(code) for code in ("zh-Hant", "km", "sw")] == [
        ("jieba", None),
        ("bigrams", None),
        ("unicode", None),
    ]
