"""One small site, driven in Chromium from a file: address and from a sub-path over HTTP.

Loading a page takes most of the time, so a test checks all that it can on the pages that it opens.
"""

import http.server
import re
import shutil
import threading

import pytest
from small_site import DESKTOP, build

BUILT = []


@pytest.fixture
def project(request):
    """The awkward group and the tasks above, built by the first test that asks."""
    pytest.importorskip("zensical", reason="the `site` extra is not installed")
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
    playwright = pytest.importorskip("playwright.sync_api")
    playwright.expect.set_options(timeout=5_000)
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
