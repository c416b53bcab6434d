import re

import build_reference
import pytest
from support import REPO, cli, edit, write

PAGES = [REPO / "README.md", REPO / "CHANGELOG.md", REPO / "NOTICE.md", *sorted((REPO / "docs").rglob("*.md"))]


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


def readme_blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", (REPO / "README.md").read_text("utf-8"), re.DOTALL)


def test_the_readmes_first_use(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(
        tmp_path / "raw/faq.csv", "question,answer\nNyuki hufanya nini?,Nyuki hucheza.\nAsali ikoje?,Asali ni tamu.\n"
    )
    for spec in readme_blocks("yaml"):
        write(tmp_path / spec.split()[1], spec)
    commands = [line.partition("#")[0].split()[1:] for line in readme_blocks("sh")[1].splitlines()]
    ran = [cli(*command) for command in commands]
    assert [each.code for each in ran] == [0, 0]
    assert "passed  6 of 6 checks hold" in ran[-1].out

    # The page on syncing goes on from here.
    manual = (REPO / "docs/syncing.md").read_text("utf-8")
    with (tmp_path / "raw/faq.csv").open("a", encoding="utf-8") as source:
        print(re.search(r"echo '(.*)' >> raw/faq.csv", manual)[1], file=source)
    synced = cli("sync")
    assert synced.code == 0
    for shown in re.search(r"```text\n(NanoFAQ/faq\n.*?)```", manual, re.DOTALL)[1].split("  …\n"):
        assert shown in synced.out
    assert cli("check", "--strict").code == 0


def test_the_readme_shows_a_real_finding(tmp_path, monkeypatch):
    group = tmp_path / "specs/NanoMTEB-Thai"
    write(group / "group.yaml", "{spec_version: 2, name: NanoMTEB-Thai, language: th, subsets: {bm25: {}}}")
    spec = "\nspec_version: 2\nname: miracl_th\n"
    spec += "counts: {queries: 200, documents: 10000, positive_qrels: 343}\nprofiles:\n"
    write(group / "miracl_th.yaml", spec + "  bm25: {ndcg@10: 0.5999, hit@10: 0.8800, recall@100: 0.9621}\n")
    monkeypatch.chdir(tmp_path)
    assert cli("validate", "specs/").code == 0
    edit(group / "miracl_th.yaml", "0.8800", "0.9512")
    assert cli("validate", "specs/").out.startswith(readme_blocks("text")[0])
