"""The task table sorts and filters, also on a phone."""

import re

import pytest
from small_site import ALIKE, PHONE, is_on_screen

import nanospec

expect = pytest.importorskip("playwright.sync_api").expect


def column(page, name):
    """What a reader sees in a column of the task table."""
    table = page.locator("table").last
    place = [text.strip() for text in table.locator("th").all_text_contents()].index(name)
    return table.locator(f"tbody tr:visible td:nth-child({place + 1})")


def test_filter_and_sort_are_kept_in_the_address_and_across_back(page, address):
    page.goto(f"{address}/index.html?size=10,000+or+more")
    expect(column(page, "Task")).to_have_text([*ALIKE, "miracl_th"])
    page.select_option("[name=size]", "")
    page.select_option("[name=language]", "Thai (th)")
    sort = page.locator("table").last.locator("button", has_text="Documents")
    sort.press("Enter")
    expect(column(page, "Task")).to_have_text(["miracl_th_hard", "wiki", "miracl_th"])
    sort.click()
    page.fill("[name=name]", "MIRACL")
    assert page.evaluate("location.search") == "?language=Thai+%28th%29&tasks-sort=-Documents&name=MIRACL"
    column(page, "Task").locator("a").first.click()
    expect(page).to_have_title(re.compile("^miracl_th · NanoMTEB-Thai · "))
    page.go_back()
    expect(page.locator("th[aria-sort=descending]")).to_have_text("Documents")
    expect(column(page, "Task")).to_have_text(["miracl_th", "miracl_th_hard"])
    expect(page.locator("[name=language]")).to_have_value("Thai (th)")


def test_the_task_table_resets_and_shows_a_score_on_a_phone(page, address):
    page.goto(f"{address}/index.html?group=Gone&tasks-sort=Gone")
    expect(page.locator(".task-filters output")).to_have_text("No task matches these filters.")
    page.get_by_text("Reset filters").click()
    expect(column(page, "Task")).to_have_count(22)
    assert "group=" not in page.evaluate("location.search")

    page.set_viewport_size(PHONE)
    row = page.locator("tr", has_text=ALIKE[-1])
    expect(row.locator("td").nth(2)).to_have_text("0.2000")
    assert is_on_screen(row.locator("a"))
    assert is_on_screen(row.get_by_text("0.2000"))
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    row.get_by_text("Declared").scroll_into_view_if_needed()
    assert is_on_screen(row.locator("a"))

    for language in ("Cross-lingual", "Korean (ko)", "English (en)"):
        page.select_option("[name=language]", language)
        assert "ko_en" in column(page, "Task").all_text_contents()


def test_the_thai_tasks_that_tell_systems_apart_are_found_in_the_table(page, site, project):
    page.goto((site / "index.html").as_uri())
    page.select_option("[name=language]", "Thai (th)")
    page.get_by_role("button", name="Spread").dblclick()
    expect(column(page, "Task")).to_have_text(["miracl_th", "wiki", "miracl_th_hard"])
    expect(column(page, "Spread")).to_have_text(["0.2500", "0.1000", "0.0500"])
    expect(column(page, "Headroom")).to_have_text(["0.1500", "0.2000", "0.6500"])
    expect(column(page, "Status")).to_have_text(["Declared"] * 3)
    expect(column(page, "Detectable gap")).to_have_text(["–"] * 3)

    page.goto(f"{site.as_uri()}/index.html?ceiling=hide&tasks-sort=-Headroom")
    expect(page.get_by_label("Hide tasks near the ceiling")).to_be_checked()
    assert column(page, "Headroom").all_text_contents()[:4] == ["0.8000 near floor"] * 3 + ["0.6500"]
    shown = set(column(page, "Task").all_text_contents())
    page.get_by_label("Hide tasks near the floor").press("Space")
    assert shown - set(column(page, "Task").all_text_contents()) == set(ALIKE)
    assert "floor=hide" in page.evaluate("location.search")
    page.get_by_text("Reset filters").press("Enter")
    assert set(column(page, "Task").all_text_contents()) - shown == {"squad", "de"}

    page.fill("[name=name]", "NanoXQuAD / de")
    [assessed] = nanospec.assess(project.specs / "NanoXQuAD").tasks
    expect(column(page, "Detectable gap")).to_have_text([f"{assessed.detectable_gap:.3f}"])
    expect(column(page, "Distinct positives")).to_have_text([str(assessed.distinct_positives)])
    expect(column(page, "Status")).to_have_text(["Rerun"])


def test_names_and_families_match_by_words_and_a_rare_figure_keeps_its_column(page, site, project):
    page.goto((site / "index.html").as_uri())
    for key, typed, tasks in [
        ("name", "miracl th", ["miracl_th", "miracl_th_hard"]),
        ("name", "HARD  nanomteb-thai/mir", ["miracl_th_hard"]),
        ("name", "mixed korean", ["ko", "ko_en"]),
        ("name", "templates de", []),  # a language's code is not found inside "code"
        ("name", "templates ode", ["code"]),
        ("family", "duplicate-QUESTION", ["miracl_th", "wiki"]),
        ("family", "answer question", ["ko"]),
    ]:
        page.fill(f"[name={key}]", typed)
        assert column(page, "Task").all_text_contents() == tasks
        page.fill(f"[name={key}]", "")

    page.goto((site / "Few/index.html").as_uri())
    assert "| Question answering |" in (project.pages / "Few/index.md").read_text(encoding="utf-8")
    assert "Family" not in page.locator("table").last.inner_text()
    assert column(page, "Spread").all_text_contents().count("0.1000") == 1
