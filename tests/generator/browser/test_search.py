"""The site's search finds words in any script, and shows them as text."""

import pytest
from small_site import CARD

expect = pytest.importorskip("playwright.sync_api").expect


def search(page, words):
    """The titles of the results."""
    page.keyboard.press("Control+k")
    page.keyboard.insert_text(words)
    page.wait_for_function("(words) => document.querySelector('.search ol').ariaLabel?.endsWith(words)", arg=words)
    return page.locator(".search strong").all_text_contents()


def test_search_finds_words_of_any_script_and_ranks_names_first(page, address):
    page.goto(f"{address}/Mixed/index.html")
    for words, card in {
        "ปลาทู": "NanoMTEB-Thai / wiki",  # inside unspaced text
        "도서관": "NanoMTEB-Korean / squad",  # before its particles
        "وثائق": CARD.replace("/", " / "),  # after its article, and without its vowel signs
        "LAMBDA hit.score": "Mixed / fa",
    }.items():
        assert search(page, words) == [card]
    assert search(page, "NanoMTEB-Thai/miracl_th")[0] == "NanoMTEB-Thai / miracl_th"
    cards = [title for title in search(page, "Korean") if " / " in title]
    assert sorted(cards[:3]) == ["Mixed / ko", "Mixed / ko_en", "NanoMTEB-Korean / squad"]
    assert cards[3:] == ["NanoMTEB-Thai / miracl_th_hard"]
    assert search(page, "ปลาทู 도서관") == []
    expect(page.locator(".search output")).to_contain_text("No page")

    search(page, "وثائق")
    expect(page.locator(".search mark")).to_have_text("وَثَائِق")
    page.keyboard.press("Enter")
    page.wait_for_url(f"{address}/{CARD}.html?*#overview")
    assert page.evaluate("CSS.highlights.get('found').size") == 2  # and among the examples
    page.go_back()
    expect(page.locator(".search strong")).to_have_text([CARD.replace("/", " / ")])
    page.keyboard.press("Escape")
    expect(page).to_have_url(f"{address}/Mixed/index.html")


def test_text_from_specs_stays_text_in_pages_and_results(page, site, project):
    for path in ("index.html", "G/index.html", "G/t.html?h=onerror"):
        page.goto(f"{site.as_uri()}/{path}")
        expect(page.locator("article")).to_contain_text(project.text)
        if "?" in path:
            assert "G / t" in search(page, "<img onerror")
            expect(page.locator(".search li").first).to_contain_text("<script>window.ran=1</script> <img src=x")
        assert page.locator("img[onerror], a[href^=javascript]").count() == 0
        assert page.evaluate("window.ran") is None
