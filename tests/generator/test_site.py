"""The site, built by MkDocs and driven in Chromium."""

import functools
import http.server
import os
import re
import shutil
import threading

import pytest
from support import REPO, cli, edit, needs_shared, write

import nanospec

pytest.importorskip("material", reason="the `site` extra is not installed")
playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
PATIENCE = 60_000


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return nanospec.build_site(REPO / "docs_out", out=tmp_path_factory.mktemp("built") / "site")


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])


@pytest.fixture
def page(browser):
    """A tab that fails its test on a script error, or on a request that would leave this machine."""
    context, faults = browser.new_context(), []
    outside = re.compile(r"^https?://(?!127\.0\.0\.1:)")
    context.route(outside, lambda route: (faults.append(route.request.url), route.abort()))
    tab = context.new_page()
    tab.on("pageerror", faults.append)
    yield tab
    context.close()
    assert faults == []


@pytest.fixture(params=["file", "http"])
def address(request, site):
    if request.param == "file":
        yield site.as_uri()
        return
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=site.parent)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{site.name}"  # below the root, as on GitHub Pages
        server.shutdown()


def search(page, words):
    box = page.get_by_role("textbox", name="Search")
    box.click()
    box.press_sequentially(words)
    expect(page.locator(".md-search-result__meta")).to_contain_text("matching document", timeout=PATIENCE)
    return page.locator(".md-search-result__item > a")


def test_search_finds_a_card_and_opens_it(page, address):
    page.goto(f"{address}/NanoSample/index.html")
    search(page, "KorQuAD").filter(has_text="NanoMTEB-Korean / squad_kor_v1").first.click()
    expect(page.locator("article.md-content__inner h1")).to_contain_text("squad_kor_v1")


def test_the_task_table_filters_sorts_and_opens_a_card(page, site):
    page.goto((site / "index.html").as_uri())
    table = page.locator("table").last
    names = table.locator("tbody tr:visible td:first-child")

    page.get_by_label("Group", exact=True).select_option("NanoMTEB-Korean")
    table.get_by_role("button", name="Documents").click()
    expect(names).to_have_text(["autorag", "squad_kor_v1", "lawir_ko", "ko_strategy_qa", "miracl_ko"])
    table.get_by_role("button", name="Documents").click()
    expect(names.first).to_have_text("miracl_ko")
    page.get_by_label("Size", exact=True).select_option("Under 1,000 documents")
    expect(names).to_have_text(["squad_kor_v1", "autorag"])

    for name in ("Group", "Size"):
        page.get_by_label(name, exact=True).select_option("")
    page.get_by_label("Language", exact=True).select_option("Thai (th)")
    page.get_by_label("Family", exact=True).select_option("Reading comprehension")
    page.get_by_label("Leader", exact=True).select_option("BM25")
    expect(names).to_have_text(["xqu_ad_th", "th"])
    page.get_by_placeholder("Part of a name").fill("nothing")
    expect(page.locator(".task-filters output")).to_contain_text("0 of")
    page.get_by_placeholder("Part of a name").fill("XQU_")

    names.get_by_role("link").click()
    expect(page.locator("h1")).to_contain_text("NanoMTEB-Thai / xqu_ad_th")
    page.wait_for_function("document.querySelector('article img').naturalWidth > 0")


def test_a_cross_lingual_task_is_found_under_each_of_its_languages(page, site):
    page.goto((site / "index.html").as_uri())
    names = page.locator("table").last.locator("tbody tr:visible td:first-child")
    page.get_by_label("Group", exact=True).select_option("NanoXQuAD")
    for language, tasks in (("Cross-lingual", []), ("German (de)", ["de"]), ("English (en)", ["en"])):
        page.get_by_label("Language", exact=True).select_option(language)
        expect(names).to_have_text(sorted([*tasks, "de_en"]))


def test_pages_fit_a_phone(page, site):
    page.set_viewport_size({"width": 360, "height": 740})
    for path in ("index", "MNanoBEIR/index", "NanoMTEB-Thai/index", "NanoMTEB-Thai/belebele_eng_latn_tha_thai"):
        page.goto((site / f"{path}.html").as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path


def test_text_from_specs_runs_nothing_in_the_browser(page, awkward):
    assert awkward.generate().ok
    built = nanospec.build_site(awkward.pages)
    for path in ("index.html", "G/index.html", "G/t.html"):
        page.goto((built / path).as_uri())
        expect(page.locator("article.md-content__inner")).to_contain_text(awkward.text)
        expect(search(page, "onerror").first).to_be_visible()
        assert page.locator("img[onerror], a[href^=javascript]").count() == 0
        assert page.evaluate("window.ran") is None


def test_a_broken_link_stops_the_build_and_keeps_the_last_site(project):
    project.generate()
    assert cli("site", project.pages).code == 0
    edit(project.pages / "index.md", "G/t.md", "G/gone.md")
    ran = cli("site", project.pages)
    assert ran.code == 2
    assert "G/gone.md" in ran.err
    assert "G/t.html" in (project.pages.parent / "site" / "index.html").read_text()
    assert sorted(path.name for path in project.pages.parent.iterdir()) == ["docs_out", "site", "specs"]


def test_only_a_site_of_nanospecs_is_replaced(project, tmp_path):
    assert "nanospec generate" in cli("site", project.pages).err
    project.generate()
    mine = write(tmp_path / "mine" / "thesis.tex", "mine")
    for out in (mine.parent, mine, tmp_path, project.pages / "site"):
        assert cli("site", project.pages, "--out", out).code == 2
    assert mine.read_text() == "mine"


@pytest.mark.slow
@needs_shared
def test_the_whole_catalogue_builds_with_no_broken_link(catalogue, tmp_path):
    report = nanospec.generate(catalogue, out=tmp_path / "pages")
    assert report.findings == []
    assert report.tasks == 487
    built = nanospec.build_site(tmp_path / "pages")
    pages = [path for path in built.rglob("*.html") if path.name != "404.html"]
    targets = {
        os.path.normpath(path.parent / link)
        for path in pages
        for link in set(re.findall(r'(?:href|src)="([^"#:]+)["#]', path.read_text(encoding="utf-8")))
    }
    assert len(pages) > 487
    assert targets - {str(path) for path in (built, *built.rglob("*"))} == set()
