"""Cards and other pages as a reader meets them: on a phone, by keyboard, and right to left."""

import re

import pytest
from small_site import ALIKE, ARABIC, CARD, CODE, DESKTOP, EXAMPLES, PHONE, is_on_screen

expect = pytest.importorskip("playwright.sync_api").expect
IS_FOCUS_IN_SIGHT = """() => {
    const { x, y, width, height } = document.activeElement.getClientRects()[0];
    return document.activeElement.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}"""


def tab_stops(page, count):
    """The text of each place that Tab reaches next. It must be in sight, with nothing over it."""
    stops = []
    for _ in range(count):
        page.keyboard.press("Tab")
        page.wait_for_function(IS_FOCUS_IN_SIGHT, timeout=5_000)
        stops.append(page.evaluate("document.activeElement.ariaLabel ?? document.activeElement.textContent.trim()"))
    return stops


def test_tab_reaches_the_drawers_links_only_while_it_is_open(page, site):
    page.set_viewport_size(PHONE)
    page.goto((site / "NanoMTEB-Thai/miracl_th.html").as_uri())
    opener = page.get_by_role("button", name="Navigation")
    opener.focus()
    assert tab_stops(page, 4) == ["Nano retrieval benchmarks", "Search", "All tasks", "NanoMTEB-Thai"]
    assert page.evaluate("document.activeElement.closest('article') !== null")

    opener.press("Enter")
    expect(opener).to_have_attribute("aria-expanded", "true")
    expect(page.locator(":focus")).to_have_text("NanoMTEB-Thai")  # leads back to the list of groups
    assert tab_stops(page, 3) == ["miracl_th", "miracl_th_hard", "wiki"]
    assert tab_stops(page, 1) == ["All tasks"]  # the card's own link, which closes the drawer
    expect(opener).to_have_attribute("aria-expanded", "false")

    opener.press("Space")
    page.keyboard.press("Enter")
    assert tab_stops(page, 3) == ["All tasks", "Few", "G"]
    page.keyboard.press("Escape")
    expect(opener).to_be_focused()
    expect(page.locator(".md-sidebar--primary a:visible")).to_have_count(0)
    page.set_viewport_size(DESKTOP)
    expect(page.locator(".md-sidebar--primary").get_by_role("link", name="Mixed")).to_be_visible()


def test_a_card_shows_whole_names_its_examples_and_its_config(page, address, project, site):
    page.goto(f"{address}/{CARD}.html")
    expect(page).to_have_title(f"{ALIKE[0]} · NanoDAPFAM · Nano retrieval benchmarks")
    assert page.locator("article img").first.evaluate("(chart) => chart.naturalWidth") > 0
    for size in (DESKTOP, PHONE):
        page.set_viewport_size(size)
        if size == PHONE:
            page.get_by_role("button", name="Navigation").click()
        labels = page.locator(".md-nav--primary .md-ellipsis:visible", has_text="TitlAbs")
        expect(labels).to_have_text(ALIKE)
        assert labels.evaluate_all("(labels) => labels.every((each) => each.scrollWidth <= each.clientWidth)")
    page.keyboard.press("Escape")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]

    quote = page.locator("blockquote.text:lang(ar)", has_text=ARABIC).last
    expect(quote.locator("p")).to_have_css("direction", "rtl")
    expect(quote).to_have_css("border-left-width", "0px")
    expect(quote).not_to_have_css("border-right-width", "0px")
    assert "1. Same claim.\n\n2. Same field." in page.locator("article").inner_text()

    config = f"NanoDAPFAM/configs/{ALIKE[0]}.bm25.yaml"
    page.locator("article a[href*='.bm25.yaml']").first.press("Enter")
    expect(page).to_have_title(re.compile(f"^{ALIKE[0]}.bm25.yaml · NanoDAPFAM · "))
    assert page.locator("article pre code").text_content() == (project.pages / config).read_text(encoding="utf-8")
    links = page.locator("article p a").evaluate_all("(links) => links.map((link) => link.href)")
    assert links == [f"{address}/{CARD}.html", f"{address}/{config}"]
    assert (site / config).read_bytes() == (project.pages / config).read_bytes()


def test_a_persian_example_keeps_its_direction_and_code_its_lines(page, address):
    page.set_viewport_size(PHONE)
    page.goto(f"{address}/Mixed/fa.html")
    quotes = page.locator("#example-1 ~ blockquote:lang(fa):dir(rtl)")
    folded = quotes.nth(1).bounding_box()["height"]
    quotes.nth(1).get_by_text("Show more").press("Enter")
    assert quotes.nth(1).bounding_box()["height"] > folded
    assert quotes.all_inner_texts()[:2] == [*EXAMPLES["Mixed/fa"]]
    code = page.locator("pre code", has_text="def top")
    assert code.inner_text().rstrip() == CODE
    expect(code).to_have_css("direction", "ltr")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_a_card_marks_a_wrong_score_and_keeps_its_lists_and_links_as_typed(page, site):
    page.goto((site / "templates/code.html").as_uri())
    mark = page.locator("article mark")
    expect(mark).to_have_text("0.2350 (⚠ the spec has 0.4000)")
    expect(mark).to_have_css("font-weight", "600")
    numbered = page.locator("article ol", has_text="Third.")
    expect(numbered).to_have_attribute("start", "3")
    expect(numbered.locator("li")).to_have_text(["Third.", "Fourth."])
    expect(page.locator("article ol + ul > li")).to_have_text(["A bullet.", "Another."])
    expect(page.get_by_role("link", name="notes", exact=True)).to_have_attribute("href", "https://example.org/notes")


def test_the_404_page_leads_back_into_the_site(page, address):
    page.goto(f"{address}/404.html" if address.startswith("file:") else f"{address}/Gone/deeper/squad.html")
    expect(page.get_by_role("link", name="All tasks")).to_have_attribute("href", f"{address}/index.html")
    if address.startswith("http:"):
        page.get_by_role("link", name="Search for “squad”").click()
        expect(page.locator(".search strong").first).to_have_text("NanoMTEB-Korean / squad")


def test_a_group_page_fits_a_phone_and_follows_the_systems_scheme(page, site):
    page.set_viewport_size(PHONE)
    page.emulate_media(color_scheme="dark")
    page.goto((site / "NanoDAPFAM/index.html").as_uri())
    assert is_on_screen(page.locator("tr", has_text=ALIKE[-1]).get_by_text("0.2000"))
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    expect(page.locator("body")).to_have_attribute("data-md-color-scheme", "slate")
    page.emulate_media(color_scheme="light")
    expect(page.locator("body")).to_have_attribute("data-md-color-scheme", "default")
