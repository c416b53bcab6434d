import json
import random
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import SAMPLE

from nanospec.quality.leakage.matching import Matcher
from nanospec.quality.leakage.search import edits_within

TEXTS = {
    "en": "Which tides are highest when the moon and the sun pull in one line?",
    "ko": "달과 태양이 일직선으로 놓일 때 밀물이 가장 높아지는 까닭은 무엇인가?",
    "th": "ทำไมน้ำทะเลจึงขึ้นสูงที่สุดเมื่อดวงจันทร์และดวงอาทิตย์เรียงตัวในแนวเดียวกัน",
    "zh": "为什么月亮和太阳排成一条直线的时候海水涨得最高？",
}
SENTENCES = [
    json.loads(line)["text"] for line in (SAMPLE / "data" / "corpus" / "en_science.jsonl").read_text().splitlines()
]


def kinds(test, *training):
    found = {copy.training: copy.kind for copy in Matcher([test]).copies_in(training)}
    return [found.get(number) for number in range(len(training))]


@pytest.mark.parametrize("language", TEXTS)
def test_each_kind_of_copy_is_found_in_each_script(language):
    text = TEXTS[language]
    edited = text[:8] + text[9:-6] + "x" + text[-5:]
    copies = [
        (f" {text}\n", "exact"),
        (unicodedata.normalize("NFD", text.upper()) + "!", "normalised"),
        ("\u200b ".join(text.replace(" ", "")), "normalised"),
        (edited, "near-duplicate"),
        (SENTENCES[0] + text + SENTENCES[1], "contained"),
        (SENTENCES[0] + edited + SENTENCES[1], "contained"),
        (text[: len(text) // 2], None),
        (text[::-1], None),
    ]
    assert kinds(text, *(copy for copy, _ in copies)) == [kind for _, kind in copies]


def test_a_short_query_must_be_whole_or_set_off():
    training = ["Solar Eclipse", "Query: solar eclipse\nAnswer:", "A solar eclipse is rare.", "lunar eclipse"]
    assert kinds("solar eclipse", *training) == ["normalised", "contained", None, None]
    assert kinds("Paris", "paris", "City: Paris.") == ["normalised", None]
    assert kinds("C++", "C++", "C#", "") == ["exact", None, None]
    assert kinds("😀", "😀", "😢") == ["exact", None]


def test_a_chunk_of_a_long_positive_is_found_but_one_shared_sentence_is_not():
    chunk, quoting = " ".join(SENTENCES[3:7]), " ".join([SENTENCES[30], SENTENCES[4], SENTENCES[31]])
    assert kinds(" ".join(SENTENCES[:20]), chunk, quoting) == ["partial", None]


def test_a_copy_is_found_wherever_a_huge_text_is_split():
    filler = "".join(random.Random(0).choices("abcdefgh", k=600_000))
    assert kinds(TEXTS["en"], filler + TEXTS["en"] + filler) == ["contained"]


def test_texts_that_share_a_long_template_are_told_apart_by_the_rest():
    tests = [f"Represent this sentence: {sentence[:70]}" for sentence in SENTENCES]
    assert {(copy.test, copy.training) for copy in Matcher(tests).copies_in(tests)} == {(n, n) for n in range(120)}


def test_a_copy_does_not_span_two_training_texts():
    assert kinds(TEXTS["en"], TEXTS["en"][:30], TEXTS["en"][30:]) == [None, None]


@given(st.text("abก", min_size=1, max_size=12), st.text("abก", max_size=20))
def test_the_edit_distance_is_that_of_the_plain_algorithm(pattern, text):
    row = [0] * (len(text) + 1)
    for number, wanted in enumerate(pattern, 1):
        above, row = row, [number]
        for place, character in enumerate(text):
            row.append(min(above[place] + (wanted != character), above[place + 1] + 1, row[-1] + 1))
    assert edits_within(pattern, text) == min(row)
