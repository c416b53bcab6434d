"""What stops `site`, and what it does to the folder that it writes."""

import json
import os
import re

import pytest
from support import cli, edit, needs_shared, write

import nanospec
from nanospec.tables.hashes import file_hash

pytest.importorskip("zensical", reason="the `site` extra is not installed")


def test_a_broken_link_stops_the_build_and_keeps_the_last_site(project):
    project.generate()
    card = project.pages / "G/t.md"
    write(card, '# t\n\n[Up](../index.md#tasks), [web](https://example.org/a.md), <a href="../mine.html">mine</a>\n')
    assert cli("site", project.pages).code == 0
    edit(card, "# t\n", "# t\n[a](../G/gone.md)\n[b](configs/gone.yaml)\n[c](index.md#gone)\n![d](gone.svg) [e](/)\n")
    with pytest.raises(nanospec.NanospecError) as refusal:
        nanospec.build_site(project.pages)
    faults = re.findall(rf"{re.escape(str(card))}:(\d) links to (\S+),", str(refusal.value))
    assert faults == [("2", "../G/gone.md"), ("3", "configs/gone.yaml"), ("4", "index.md#gone")]
    assert "and 2 more" in str(refusal.value)
    assert "gone" not in (project.pages.parent / "site/G/t.html").read_text(encoding="utf-8")
    assert sorted(path.name for path in project.pages.parent.iterdir()) == ["docs_out", "site", "specs"]


def test_a_page_that_cannot_be_built_is_named(project):
    project.spec("G/README")
    project.generate()
    ran = cli("site", project.pages)
    assert (ran.code, "README.md" in ran.err, "rename" in ran.err) == (2, True, True)
    (project.pages / "G/t.md").write_bytes("# café".encode("latin-1"))
    ran = cli("site", project.pages)
    assert (ran.code, "t.md" in ran.err, "UTF-8" in ran.err) == (2, True, True)


def test_only_a_site_of_nanospecs_is_replaced(project, tmp_path):
    assert "nanospec generate" in cli("site", project.pages).err
    project.generate()
    mine = write(tmp_path / "mine" / "thesis.tex", "mine")
    for out in (mine.parent, mine, tmp_path, project.pages / "site"):
        assert cli("site", project.pages, "--out", out).code == 2
    assert mine.read_text() == "mine"


def test_a_released_versions_site_is_replaced_and_leaves_nothing_behind(project, tmp_path):
    project.generate()
    site = tmp_path / "site"
    old = {name: write(site / name, "Old.") for name in ("H/old.html", "index.html")}
    write(site / ".nanospec-site", json.dumps({name: file_hash(path) for name, path in old.items()}, indent=0))
    mine = write(site / "assets/javascripts/mine.js", "Mine.")
    nanospec.build_site(project.pages)
    assert not (site / "H").exists()
    assert "G/t.html" in old["index.html"].read_text(encoding="utf-8")
    assert mine.read_text() == "Mine."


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
