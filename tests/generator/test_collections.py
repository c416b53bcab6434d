"""A collection's page."""

import re

import pytest


@pytest.fixture
def shelf(project):
    for group, language in (("Ko", "ko"), ("Th", "th")):
        project.spec(f"{group}/group", language=language, subsets={"bm25": {}, "dense": {}})
    for name, bm25, dense in (("Ko/news", 0.2, 0.5), ("Th/news", 0.7, 0.1), ("Th/law", 0.3, 0.3), ("Ko/old", 0.9, 0.9)):
        project.spec(name, profiles={"bm25": {"ndcg@10": bm25}, "dense": {"ndcg@10": dense}})
    return project


def declare(shelf, **keys):
    shelf.spec("All/collection", groups=["Ko", "Th"], exclude=["Ko/old"], **keys)
    return shelf.page("All/index.md")


def test_a_cell_for_each_task_and_language_has_the_best_score_and_leads_to_the_card(shelf):
    table = declare(shelf).partition("## Tasks by Language")[2].partition("## Tasks")[0]
    assert re.findall(r"^\| .*", table, re.MULTILINE) == [
        "| Task | ko | th |",
        "| law | – | [0.3000](../Th/law.md) |",
        "| news | [0.5000](../Ko/news.md) | [0.7000](../Th/news.md) |",
    ]


def test_groups_of_one_language_are_told_apart_by_name(shelf):
    shelf.spec("Ko/group", language="th", subsets={"bm25": {}, "dense": {}})
    assert "| Task | Ko | Th |" in declare(shelf)


def test_a_task_that_is_left_out_counts_in_no_figure(shelf):
    page = declare(shelf, prose={"overview": "It has {{ totals.tasks }} tasks.", "sections": {"History": "Short."}})
    assert "It has 3 tasks." in page
    assert "## History\n\nShort." in page
    assert "| BM25 | **0.4000** |" in page
    assert "It leaves out [Ko/old](../Ko/old.md)." in page
    assert "../All/index.md" in shelf.page("Ko/news.md")
    assert "../All/index.md" not in shelf.page("Ko/old.md")


def test_links_in_a_row_are_set_apart(shelf):
    shelf.spec("All/collection", groups=["Ko", "Th"], exclude=["news"])
    shelf.spec("Both/collection", groups=["Ko"])
    assert "It leaves out [Ko/news](../Ko/news.md), [Th/news](../Th/news.md).\n" in shelf.page("All/index.md")
    trail = "[All tasks](../index.md) › [All](../All/index.md) · [Both](../Both/index.md) › [Ko](index.md)"
    assert trail in shelf.page("Ko/old.md")


def test_the_licence_training_and_credit_are_shown(shelf):
    training = {"leakage_note": "Drop all {{ totals.tasks }}.", "useful_data": ["Headlines"], "evaluation_split": "dev"}
    page = declare(shelf, licence="ODC-By", training=training, provenance={"credit": "Our <thanks>."})
    for words in ("Licence: ODC-By", "Drop all 3.", "- Headlines", "| Dev |", "Our &lt;thanks&gt;."):
        assert words in page


def test_prose_links_to_the_members_pages_and_to_no_others(shelf):
    links = "[a](../Ko/index.md) [b](../Th/law.md) [c](../Ko/old.md)"
    page = declare(shelf, prose_format="markdown", prose={"overview": f"{links} [d](../Th/gone.md) [e](../G/t.md)"})
    assert f"{links} d (../Th/gone.md) e (../G/t.md)" in page
