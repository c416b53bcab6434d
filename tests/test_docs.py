import re

import build_reference
import pytest
from support import REPO, cli, edit

PAGES = [REPO / "README.md", REPO / "NOTICE.md", *sorted((REPO / "docs").rglob("*.md"))]


def test_the_reference_is_current():
    stale = [path.name for path, text in build_reference.pages().items() if path.read_text("utf-8") != text]
    assert stale == [], "run `python docs/build_reference.py`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_readme_shows_a_real_finding(tmp_path, monkeypatch):
    spec, finding = re.findall(r"```(?:yaml|text)\n(.*?)```", (REPO / "README.md").read_text("utf-8"), re.DOTALL)
    group = tmp_path / "specs/NanoMTEB-Thai"
    group.mkdir(parents=True)
    (group / "group.yaml").write_text("{spec_version: 1, name: NanoMTEB-Thai, language: th, subsets: {bm25: {}}}")
    (group / "miracl_th.yaml").write_text(spec)
    monkeypatch.chdir(tmp_path)
    assert cli("validate", "specs/").code == 0
    edit(group / "miracl_th.yaml", "0.8800", "0.9512")
    assert cli("validate", "specs/").out.startswith(finding)
