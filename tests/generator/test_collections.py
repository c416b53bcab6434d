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
