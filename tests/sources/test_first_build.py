"""A task's first build shows a pair, and warns of signs of a wrong mapping."""

import pytest
from source_files import TEXTS, new
from support import cli


@pytest.mark.parametrize("command", ["build", "sync"])
def test_only_the_first_build_shows_a_query_with_its_positive(declared, command):
    shown = "query:    why do bees dance\n  positive: Bees dance near flowers."
    assert [shown in cli(command, declared.specs).out for _ in range(2)] == [True, False]


def test_texts_in_another_script_are_warned_of_with_the_fields_that_fit(declared):
    rows = [{"question": text, "answer": f"{text} daily", "question_ru": "пчёлы", "url": "x"} for text in TEXTS]
    assert "field in that script: `question_ru`\n" in new(declared, rows, language="ru").out
    assert "0 warnings" in new(declared, rows, "--overwrite", language="ru-Latn").out


def test_ids_as_queries_are_warned_of(declared):
    ran = new(declared, [{"query": f"DEV_{at}", "passage": text} for at, text in enumerate(TEXTS)])
    assert "warning[queries-like-ids]" in ran.out


def test_chance_is_warned_of_only_in_a_task_of_one_language(declared):
    rows = [{"query": text, "passage": f"{other} daily"} for text, other in zip(TEXTS, reversed(TEXTS), strict=True)]
    rows.append({"query": "wie", "passage": "so"})
    printed = new(declared, rows).out
    assert ("a random order scores 0.5197" in printed, "tokenizer" in printed) == (True, True)
    assert "0 warnings" in new(declared, rows[1:], "--overwrite", "--document-language", "de").out
