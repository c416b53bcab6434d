"""One small site, driven in Chromium from a file: address and from a sub-path over HTTP.

Loading a page takes most of the time, so a test checks all that it can on the pages that it opens.
"""

import http.server
import re
import shutil
import threading

import pytest
from support import REPO, write_jsonl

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
    "Mixed/fa": ("fa", 3000, 0.7),
    "templates/code": ("en", 500, 0.4),  # a folder that Zensical leaves out by default
} | {f"NanoDAPFAM/{name}": ("ar", 10_000, 0.2) for name in ALIKE}
# Those with a second profile, and with a family.
DENSE = {
    "NanoMTEB-Thai/miracl_th": 0.85,
    "NanoMTEB-Thai/miracl_th_hard": 0.35,
    "NanoMTEB-Thai/wiki": 0.7,
    "Mixed/ko": 0.6,
}
FAMILIES = {
    "NanoMTEB-Thai/miracl_th": "Duplicate-question retrieval",
    "NanoMTEB-Thai/wiki": "Question to duplicate",
    "Mixed/ko": "Question answering",
}
CODE = "def top(hits):\n    if hits:\n\n        return sorted(hits, key=lambda hit: -hit.score)  # <b>best</b> *first*"
IS_FOCUS_IN_SIGHT = """() => {
    const { x, y, width, height } = document.activeElement.getClientRects()[0];
    return document.activeElement.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}"""
ARABIC = "BM25 يرتّب الوَثَائِق حسب الكلمات"
MARKDOWN = "BM25 has an nDCG@10 of 0.2350.\n\n3. Third.\n4. Fourth.\n\n- A bullet.\n- Another."
# A query and its positive.
EXAMPLES = {
    "NanoMTEB-Thai/wiki": ("แมวกินอะไร", "แมวของฉันชอบกินปลาทูทุกเช้า"),
    "NanoMTEB-Korean/squad": ("영화는 어디서 보나", "우리 동네 도서관에서는 주말마다 영화를 보여 준다"),
    "Mixed/fa": ("PDF چیست؟", "\n".join(f"{number}. یک قالب" for number in range(1, 13))),
    CARD: ("كيف نرتب", ARABIC),
}


def with_texts(made, path):
    """The task's tables, and an example of two ids."""
    group, name = path.split("/")
    query, document = EXAMPLES[path]
    for table, row in {
        "queries": {"_id": "q1", "text": query},
        "corpus": {"_id": "d1", "text": document},
        "qrels": {"query-id": "q1", "corpus-id": "d1", "score": 1},
    }.items():
        write_jsonl(made.specs.parent / "data" / group / table / f"{name}.jsonl", [row])
    return {"examples": [{"query_id": "q1", "document_id": "d1"}]}


def build(made):
    recipe = {"engine": "dense", "model": "o/m", "query_prompt": "<b>a</b> &amp;\n---\n```"}
    for path, (language, documents, score) in TASKS.items():
        group, subsets = path.partition("/")[0], {"bm25": {"recipe": recipe}, "dense": {}}
        collection = {"collection": "Few"} if group == "Mixed" else {}
        prose_format = "markdown" if group == "templates" else "text"
        made.spec(f"{group}/group", language="multilingual", subsets=subsets, prose_format=prose_format, **collection)
        counts = {"queries": 100, "documents": documents, "positive_qrels": 100}
        decoy = "Harder than NanoMTEB-Thai/miracl_th, and with no Korean in it. " * 3
        extra = {"prose": {"improvements": decoy}} if path.endswith("hard") else {}
        extra |= with_texts(made, path) if path in EXAMPLES else {}
        if path == CARD:
            extra["prose"] = {"relevance": "Two kinds:\n1. Same claim.\n2. Same field."}
        if path == "templates/code":
            extra |= {"description": "See the [notes](https://example.org/notes).", "prose": {"relevance": MARKDOWN}}
        if path == "Mixed/fa":
            extra["examples"].append({"query_id": "q2", "document_id": "d2", "query": "کد", "document": CODE})
        extra |= {"family": FAMILIES[path]} if path in FAMILIES else {}
        profiles = {"bm25": {"ndcg@10": score}} | ({"dense": {"ndcg@10": DENSE[path]}} if path in DENSE else {})
        made.spec(path, language=language, counts=counts, profiles=profiles, **extra)
    (made.specs / "NanoXQuAD").mkdir()
    for name in ("group.yaml", "de.yaml", "de.lock"):  # a task that was rerun and recorded
        shutil.copy(REPO / "specs/NanoXQuAD" / name, made.specs / "NanoXQuAD")
    made.spec("Mixed/ko_en", language="ko", document_language="en")
    for number in range(8):  # with these, under a tenth of the group has a family
        made.spec(f"Mixed/plain{number}", language="de")
    report = made.generate(with_texts=True, data=made.specs.parent / "data")
    assert report.ok, report.findings
    made.pages = report.folders[0]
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
