"""Sources, citations and licences."""

import re
import shlex

import pytest
from support import REPO, cli, rules_of

import nanospec

OURS = {"title": "Orchards & 100% Bees", "url": "https://arxiv.org/abs/2001.00001", "paper": True}
THEIRS = {"title": "Wasps", "url": "https://example.org/wasps", "paper": True}
SUITE = "@article{suite2020,\n  title = {The Suite}\n}"


def section(page, heading):
    return page.partition(f"## {heading}\n")[2].partition("\n## ")[0]


def test_a_card_credits_its_own_sources_once_and_says_what_each_entry_is_for(project):
    again = OURS | {"title": "Bees", "url": "http://arxiv.org/pdf/2001.00001v2", "authors": ["A. Pi"], "year": 2020}
    project.spec("G/group", references=[again, THEIRS], bibtex=SUITE)
    project.spec("G/t", references=[OURS, again])
    project.spec("G/u", references=[THEIRS], bibtex=f"@misc{{wasps, title = {{Wasps}}}}\n{SUITE}")
    card = project.page("G/t.md")
    assert section(card, "Source Reference Table").count("](") == 1
    assert "Wasps" not in card
    own, _, shared = section(card, "How to Cite").partition("For G, the group that it belongs to:")
    assert "For this task's data:" in own
    assert "title = {{Orchards \\& 100\\% Bees}},\n  author = {A. Pi},\n  year = {2020}" in own
    assert SUITE in shared
    assert re.findall(r"@\w+\{(\w+)", project.page("G/u.md")) == ["wasps", "suite2020"]
    rows = section(project.page("G/index.md"), "Source Reference Table").strip().split("\n")[2:]
    assert [row.split(" | ")[-1] for row in rows] == ["t |", "u |"]


def test_a_card_does_not_cite_another_tasks_paper_for_its_own_data(project):
    project.spec("G/group", bibtex="@misc{bees, title = {Orchards & 100% Bees}}\n@misc{wasps, title = {Wasps}}")
    project.spec("G/t", references=[OURS])
    project.spec("G/u", references=[THEIRS, {"title": "Hornets", "paper": True}])
    for task, own, others in (("t", ["bees"], ["wasps"]), ("u", ["wasps", "hornets"], ["bees"])):
        parts = section(project.page(f"G/{task}.md"), "How to Cite").split("For G, the group that it belongs to:")
        assert [re.findall(r"@\w+\{(\w+)", part) for part in parts] == [own, others]


def test_an_entry_says_when_its_authors_are_missing_and_keeps_each_name_whole(project):
    project.spec("G/t", references=[OURS, THEIRS | {"authors": ["Food and Drug Administration", "et al."]}])
    bees, wasps = section(project.page("G/t.md"), "How to Cite").split("\n}\n")[:2]
    assert "% Incomplete: the spec names no authors" in bees
    assert "Incomplete" not in wasps
    assert "author = {{Food and Drug Administration} and others}" in wasps


def test_a_task_without_sources_shows_its_groups_as_such(project):
    assert "no `references` or `bibtex`" in section(project.page("G/t.md"), "How to Cite")
    project.spec("G/group", references=[OURS, THEIRS])
    project.spec("G/u", references=[THEIRS])
    card = project.page("G/t.md")
    assert "no sources of its own" in card
    assert "For G, the group" in card
    assert "Wasps" not in card
    assert "For this task" not in card


def test_pages_give_the_licences_that_the_tasks_really_have(project):
    project.spec("G/group", licence="MIT")
    project.spec("G/t", licence="CC BY-NC-ND 4.0")
    project.spec("H/group", provenance={"credit": "Figures under the MIT licence."})
    project.spec("H/v", provenance={"upstream": {"dataset": "maker/bees"}})
    project.spec("All/collection", groups=["G", "H"])
    assert "MIT" not in project.page("G/index.md")
    project.spec("G/u")
    licences = re.compile(r"^- Licence: (.*), for the data of ([\w/]+)", re.MULTILINE)
    assert licences.findall(project.page("G/index.md")) == [("CC BY-NC-ND 4.0", "t"), ("MIT", "u")]
    assert licences.findall(project.page("All/index.md"))[2] == ("Not declared", "H/v")
    assert "| Licence | MIT, for the texts" in project.page("G/u.md")
    row = re.search(r"^\| Licence \| Not declared.*", project.page("H/v.md"), re.MULTILINE)[0]
    assert "(https://huggingface.co/datasets/maker/bees)" in row


def test_machine_translated_texts_are_said_to_be_so(project):
    project.spec("G/group", provenance={"texts": "machine-translated"})
    project.spec("G/u", provenance={"texts": "published"})
    assert "Machine-translated" in project.page("G/t.md")
    assert "Machine-translated" not in project.page("G/u.md")
    assert "A machine translated the texts of t." in project.page("G/index.md")


@pytest.mark.parametrize(
    ("licence", "warns"),
    [("CC BY-ND 2.0 KR", True), ("cc-by-nc-nd-4.0", True), ("Attribution-NoDerivs", True), ("MIT and CC0", False)],
)
def test_the_hub_export_warns_of_a_licence_that_forbids_derivatives(tiny, tmp_path, licence, warns):
    tiny.append(tiny.group, f"licence: {licence}\nprovenance: {{texts: machine-translated}}\n")
    report = nanospec.export(tiny.specs, to="hub", out=tmp_path / "hub")
    assert report.ok
    assert rules_of(report) == ["no-derivatives"] * warns
    assert "machine-translated" in next((tmp_path / "hub").glob("*/README.md")).read_text(encoding="utf-8")


@pytest.mark.parametrize(("licence", "quoted"), [("null", False), ("Unknown", False), ("CC BY 4.0", True)])
def test_licensed_only_quotes_no_text_without_a_licence(tiny, tmp_path, licence, quoted):
    tiny.append(tiny.group, f"licence: {licence}\n")
    assert cli("generate", tiny.specs, "--with-texts", "--licensed-only").code == 0
    pages = "".join(page.read_text(encoding="utf-8") for page in (tmp_path / "docs_texts").rglob("*.md"))
    assert ("<blockquote" in pages) == quoted


@pytest.mark.parametrize("licence", ["?", "other", "Internal use only", "Research use; no redistribution"])
def test_a_note_in_place_of_a_licence_does_not_publish_texts(project, licence):
    project.spec("G/t", licence=licence, examples=[{"query_id": "q", "document_id": "d", "query": "Why bees?"}])
    (folder,) = project.generate(with_texts=True, licensed_only=True).folders
    assert "Why bees" not in (folder / "G/t.md").read_text(encoding="utf-8")


def test_the_workflows_publish_only_licensed_texts():
    for file in (".github/workflows/pages.yml", "nanospec/scaffold/templates/starter/workflow.yml.jinja"):
        (step,) = re.findall("run: .*--with-texts.*", (REPO / file).read_text(encoding="utf-8"))
        assert "--licensed-only" in step


def test_licensed_only_holds_back_the_texts_of_a_specs_examples_too(project):
    project.spec("G/t", examples=[{"query_id": "q", "document_id": "d", "query": "Why bees?", "document": "Honey."}])
    (folder,) = project.generate(with_texts=True, licensed_only=True).folders
    card = (folder / "G/t.md").read_text(encoding="utf-8")
    assert "Why bees" not in card
    assert "declares no licence" in card


@pytest.mark.parametrize("options", [{"with_texts": True}, {"out": "public/cards"}])
def test_the_run_command_of_a_card_names_a_config_that_was_written(project, monkeypatch, options):
    monkeypatch.chdir(project.specs.parent)
    project.spec("G/group", subsets={"bm25": {"recipe": {"engine": "bm25s", "tokenizer": "regex"}}})
    (folder,) = project.generate(**options).folders
    command = re.search("^nanospec run .*", (folder / "G/t.md").read_text(encoding="utf-8"), re.MULTILINE)[0]
    assert (project.specs.parent / shlex.split(command)[2]).is_file()


def test_a_preprint_is_a_paper_unless_the_spec_says_otherwise(project):
    bees, wasps = ({"title": name, "url": f"https://arxiv.org/abs/{name}"} for name in ("Bees", "Wasps"))
    project.spec("G/t", references=[bees, wasps | {"paper": False}, {"title": "Hives", "url": "https://example.org"}])
    page = project.page("G/t.md")
    assert "/Bees) | – | Paper |" in page
    assert page.count("| Data or project |") == 2
    assert page.count("@misc") == 1
