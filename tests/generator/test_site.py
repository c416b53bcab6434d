"""One small site, driven in Chromium from a file: address and from a sub-path over HTTP.

Loading a page takes most of the time, so a test checks all that it can on the pages that it opens.
"""

import html
import http.server
import re
import shutil
import threading

import pytest
from support import write

import nanospec

pytest.importorskip("zensical", reason="the `site` extra is not installed")
playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
expect.set_options(timeout=5_000)

BUILT = []
DESKTOP, PHONE = {"width": 1300, "height": 800}, {"width": 390, "height": 800}
ALIKE = [f"NanoDAPFAMAllTitlAbsClmTo{end}" for end in ("FullText", "TitlAbs", "TitlAbsClm")]
CARD = f"NanoDAPFAM/{ALIKE[0]}"
# The language, the documents and BM25's nDCG@10.
TASKS = {
    "NanoMTEB-Thai/miracl_th": ("th", 10_000, 0.6),
    "NanoMTEB-Thai/miracl_th_hard": ("th", 900, 0.3),
    "NanoMTEB-Thai/wiki": ("th", 2000, 0.8),
    "NanoMTEB-Korean/squad": ("ko", 960, 0.9),
    "Mixed/ko": ("ko", 3000, 0.7),
    "templates/code": ("en", 500, 0.4),  # a folder that Zensical leaves out by default
} | {f"NanoDAPFAM/{name}": ("en", 10_000, 0.2) for name in ALIKE}
CODE = "def top(hits):\n\tif hits:\n\n\t\treturn sorted(hits, key=lambda hit: -hit.score)[:10]  # <b>best</b> *first*"
EXAMPLES = {
    "NanoMTEB-Thai/wiki": ("th", "ltr", "แมวของฉันชอบกินปลาทูทุกเช้า"),
    "NanoMTEB-Korean/squad": ("ko", "ltr", "우리 동네 도서관에서는 주말마다 영화를 보여 준다"),
    CARD: ("ar", "rtl", "BM25 يرتّب الوَثَائِق حسب الكلمات"),
}


def add_example(card, block):
    write(card, f"{card.read_text(encoding='utf-8')}\n## Representative Failure Modes\n\nQuery `q1`\n\n{block}\n")


def build(made):
    recipe = {"engine": "dense", "model": "o/m", "query_prompt": "<b>a</b> &amp;\n---\n```"}
    for path, (language, documents, score) in TASKS.items():
        made.spec(f"{path.partition('/')[0]}/group", language="multilingual", subsets={"bm25": {"recipe": recipe}})
        counts = {"queries": 100, "documents": documents, "positive_qrels": 100}
        decoy = "Harder than NanoMTEB-Thai/miracl_th, and with no Korean in it. " * 3
        extra = {"prose": {"improvements": decoy}} if path.endswith("hard") else {}
        made.spec(path, language=language, counts=counts, profiles={"bm25": {"ndcg@10": score}}, **extra)
    made.spec("Mixed/ko_en", language="ko", document_language="en")
    for number in range(9):  # with these, only one task in ten has a family
        made.spec(f"Mixed/plain{number}", language="de")
    assert made.generate().ok
    for path, (language, direction, text) in EXAMPLES.items():
        block = f'<blockquote class="text" lang="{language}" dir="{direction}"><p>{text}</p></blockquote>'
        add_example(made.pages / f"{path}.md", block)
    code = html.escape(CODE).replace("\n", "&#10;").replace("\t", "&#9;")
    add_example(made.pages / f"{CARD}.md", f'<pre class="text" lang="en" dir="ltr">{code}</pre>')
    made.site = nanospec.build_site(made.pages)
    return made


@pytest.fixture
def project(request):
    """The awkward group and the tasks above, built by the first test that asks."""
    if not BUILT:
        BUILT.append(build(request.getfixturevalue("awkward")))
    return BUILT[0]


@pytest.fixture
def site(project):
    return project.site


@pytest.fixture(params=["file", "http"])
def address(request, site):
    class LikeGitHubPages(http.server.SimpleHTTPRequestHandler):
        error_message_format = (site / "404.html").read_text(encoding="utf-8").replace("%", "%%")

        def __init__(self, *arguments):
            super().__init__(*arguments, directory=site.parent)

    if request.param == "file":
        yield site.as_uri()
        return
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), LikeGitHubPages) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{site.name}"
        server.shutdown()


@pytest.fixture(scope="module")
def tab():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        flags = ["--disable-background-networking", "--disable-gpu", "--disable-software-rasterizer"]
        browser = driver.chromium.launch(executable_path=chromium, args=flags)
        page, faults = browser.new_page(reduced_motion="reduce"), []
        outside = re.compile(r"^(?!file:|http://127\.0\.0\.1:)")
        page.context.route(outside, lambda route: (faults.append(route.request.url), route.abort()))
        page.on("pageerror", lambda error: faults.append(error))
        yield page, faults
        browser.close()


@pytest.fixture
def page(tab):
    """Fails its test on a script error, or on a request that would leave this machine."""
    page, faults = tab
    faults.clear()
    page.set_viewport_size(DESKTOP)
    yield page
    assert faults == []


def search(page, words):
    """The titles of the results."""
    page.keyboard.press("Control+k")
    page.keyboard.insert_text(words)
    page.wait_for_function("(words) => document.querySelector('.search ol').ariaLabel?.endsWith(words)", arg=words)
    return page.locator(".search strong").all_text_contents()


def column(page, name):
    """What a reader sees in a column of the task table."""
    table = page.locator("table").last
    place = [text.strip() for text in table.locator("th").all_text_contents()].index(name)
    return table.locator(f"tbody tr:visible td:nth-child({place + 1})")


def is_on_screen(locator):
    box = locator.bounding_box()
    return box["x"] >= 0 and box["x"] + box["width"] <= locator.page.viewport_size["width"]


def test_search_finds_words_of_any_script_and_ranks_names_first(page, address):
    page.goto(f"{address}/Mixed/index.html")
    for words, card in {
        "ปลาทู": "NanoMTEB-Thai / wiki",  # inside unspaced text
        "도서관": "NanoMTEB-Korean / squad",  # before its particles
        "وثائق": CARD.replace("/", " / "),  # after its article, and without its vowel signs
        "LAMBDA hit.score": CARD.replace("/", " / "),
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
    page.wait_for_url(f"{address}/{CARD}.html?*#representative-failure-modes")
    assert page.evaluate("CSS.highlights.get('found').size") == 1
    page.go_back()
    expect(page.locator(".search strong")).to_have_text([CARD.replace("/", " / ")])
    page.keyboard.press("Escape")
    expect(page).to_have_url(f"{address}/Mixed/index.html")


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


def test_the_task_table_resets_hides_an_empty_column_and_shows_a_score_on_a_phone(page, address, project):
    page.goto(f"{address}/index.html?group=Gone&tasks-sort=Gone")
    expect(page.locator(".task-filters output")).to_have_text("No task matches these filters.")
    page.get_by_text("Reset filters").click()
    expect(column(page, "Task")).to_have_count(21)
    assert "group=" not in page.evaluate("location.search")
    assert "| Family |" in (project.pages / "index.md").read_text(encoding="utf-8")
    assert "Family" not in page.locator("table").last.inner_text()

    page.set_viewport_size(PHONE)
    row = page.locator("tr", has_text=ALIKE[-1])
    expect(row.locator("td").nth(2)).to_have_text("0.2000")
    assert is_on_screen(row.locator("a"))
    assert is_on_screen(row.get_by_text("0.2000"))
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]

    for language in ("Cross-lingual", "Korean (ko)", "English (en)"):
        page.select_option("[name=language]", language)
        assert "ko_en" in column(page, "Task").all_text_contents()


def test_a_card_shows_whole_names_its_examples_and_its_config(page, address, project, site):
    page.goto(f"{address}/{CARD}.html")
    expect(page).to_have_title(f"{ALIKE[0]} · NanoDAPFAM · Nano retrieval benchmarks")
    assert page.locator("article img").first.evaluate("(chart) => chart.naturalWidth") > 0
    for size in (DESKTOP, PHONE):
        page.set_viewport_size(size)
        labels = page.locator(".md-nav--primary .md-ellipsis:visible", has_text="TitlAbs")
        expect(labels).to_have_text(ALIKE)
        assert labels.evaluate_all("(labels) => labels.every((each) => each.scrollWidth <= each.clientWidth)")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]

    expect(page.locator("blockquote.text:lang(ar) p")).to_have_css("direction", "rtl")
    expect(page.locator("blockquote.text")).to_have_css("border-left-width", "0px")
    expect(page.locator("blockquote.text")).not_to_have_css("border-right-width", "0px")
    assert page.locator("pre.text").inner_text() == CODE

    config = f"NanoDAPFAM/configs/{ALIKE[0]}.bm25.yaml"
    page.locator("article a[href*='.bm25.yaml']").first.press("Enter")
    expect(page).to_have_title(re.compile(f"^{ALIKE[0]}.bm25.yaml · NanoDAPFAM · "))
    assert page.locator("article pre code").text_content() == (project.pages / config).read_text(encoding="utf-8")
    links = page.locator("article p a").evaluate_all("(links) => links.map((link) => link.href)")
    assert links == [f"{address}/{CARD}.html", f"{address}/{config}"]
    assert (site / config).read_bytes() == (project.pages / config).read_bytes()


def test_the_404_page_leads_back_into_the_site(page, address):
    page.goto(f"{address}/404.html" if address.startswith("file:") else f"{address}/Gone/deeper/squad.html")
    expect(page.get_by_role("link", name="All tasks")).to_have_attribute("href", f"{address}/index.html")
    if address.startswith("http:"):
        page.get_by_role("link", name="Search for “squad”").click()
        expect(page.locator(".search strong").first).to_have_text("NanoMTEB-Korean / squad")


def test_text_from_specs_stays_text_in_pages_and_results(page, site, project):
    for path in ("index.html", "G/index.html", "G/t.html?h=onerror"):
        page.goto(f"{site.as_uri()}/{path}")
        expect(page.locator("article")).to_contain_text(project.text)
        if "?" in path:
            assert "G / t" in search(page, "<img onerror")
            expect(page.locator(".search li").first).to_contain_text("<script>window.ran=1</script> <img src=x")
        assert page.locator("img[onerror], a[href^=javascript]").count() == 0
        assert page.evaluate("window.ran") is None


def test_a_group_page_fits_a_phone_and_follows_the_systems_scheme(page, site):
    page.set_viewport_size(PHONE)
    page.emulate_media(color_scheme="dark")
    page.goto((site / "NanoDAPFAM/index.html").as_uri())
    assert is_on_screen(page.locator("tr", has_text=ALIKE[-1]).get_by_text("0.2000"))
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    expect(page.locator("body")).to_have_attribute("data-md-color-scheme", "slate")
    page.emulate_media(color_scheme="light")
    expect(page.locator("body")).to_have_attribute("data-md-color-scheme", "default")
