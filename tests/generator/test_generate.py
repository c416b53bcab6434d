"""The files that `generate` writes, checks and removes."""

import shutil
import subprocess
import sys

import pytest
from support import REPO, cli, edit, rules_of, write

import nanospec


def test_the_committed_pages_are_current():
    assert nanospec.generate(REPO / "specs", check=True).findings == []


def test_bytes_do_not_depend_on_the_checkout_or_the_working_directory(sample, monkeypatch):
    monkeypatch.chdir(sample)
    written = nanospec.generate(".").written
    assert len(written) > 15
    for path in written:
        if path.parent.name != "docs_out":
            assert path.read_bytes() == (REPO / path.relative_to("../..")).read_bytes()


def test_only_what_changed_is_written(project):
    project.generate()
    assert project.generate().written == []
    project.spec("G/t", training={"leakage_note": "Mind the dev split."})
    assert project.generate().written == [project.pages / "G" / "t.md"]


def test_check_shows_the_difference_and_writes_nothing(project):
    project.generate()
    card = edit(project.pages / "G" / "t.md", "| Queries | 100 |", "| Queries | 101 |")
    before = project.files()
    ran = cli("generate", project.specs, "--check")
    assert ran.code == 1
    assert "-| Queries | 101 |" in ran.out
    assert "+| Queries | 100 |" in ran.out
    (finding,) = cli("generate", project.specs, "--check", "--format", "json").json["findings"]
    assert finding["rule"] == "stale-page"
    assert "101" in card.read_text().splitlines()[finding["line"] - 1]
    assert "::error file=" in cli("generate", project.specs, "--check", "--format", "github").out
    assert project.files() == before
    assert cli("generate", project.specs).code == cli("generate", project.specs, "--check").code == 0


def test_converted_line_endings_are_named(project):
    project.generate()
    index = project.pages / "index.md"
    index.write_bytes(index.read_bytes().replace(b"\n", b"\r\n"))
    assert "line endings" in project.generate(check=True).findings[0].message


def test_missing_pages_are_counted_not_all_listed(korean):
    report = korean.generate(check=True)
    assert rules_of(report) == ["missing-page"] * 10
    assert sum(finding.count for finding in report.findings) == report.files
    assert not korean.pages.exists()


@pytest.mark.parametrize("part", [".", "G", "G/t.yaml"])
def test_a_removed_group_leaves_orphans_which_generate_removes(project, part):
    project.spec("H/group", collection="C", subsets={"bm25": {}})
    project.spec("H/u", profiles={"bm25": {"ndcg@10": 0.5}})
    project.generate()
    shutil.rmtree(project.specs / "H")
    assert set(rules_of(project.generate(check=True))) == {"stale-page", "orphaned-page"}
    assert nanospec.generate(project.specs / part).findings == []
    assert project.generate(check=True).findings == []
    assert sorted(path.name for path in project.pages.iterdir()) == ["G", "index.md"]


def test_files_of_the_users_are_never_removed(project):
    project.generate()
    write(project.pages / ".nojekyll", "")
    write(project.pages / "G" / "notes.md", "mine")
    shutil.copy(project.pages / "G/configs/t.bm25.yaml", project.pages / "G/configs/mine.yaml")
    report = project.generate()
    assert report.ok
    assert report.removed == []
    assert rules_of(report) == (["orphaned-page"] * 2)
    assert not project.generate(check=True).ok


def test_a_mistyped_out_loses_nothing(project, tmp_path):
    project.generate()
    before = project.files()
    assert project.generate(out=tmp_path).removed == []
    assert project.files() == before
    mine = write(tmp_path / "docs" / "index.md", "mine")
    ran = cli("generate", project.specs, "--out", mine.parent)
    assert ran.code == 2
    assert mine.read_text() == "mine"
    assert list(mine.parent.iterdir()) == [mine]
    assert "is a file" in cli("generate", project.specs, "--out", mine).err


def test_nothing_is_written_through_a_link_that_leaves_the_folder(project, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    project.pages.mkdir()
    (project.pages / "G").symlink_to(tmp_path / "elsewhere")
    assert cli("generate", project.specs).code == 2
    assert list((tmp_path / "elsewhere").iterdir()) == []


@pytest.mark.parametrize("part", ["G", "G/t.yaml", "G/group.yaml"])
def test_part_of_the_specs_leaves_other_groups_their_pages_and_their_place_in_the_index(project, part):
    project.spec("H/group", collection="C")
    project.spec("H/u")
    project.generate()
    project.spec("G/t", family="Changed")
    assert nanospec.generate(project.specs / part).removed == []
    assert nanospec.generate(project.specs / part, check=True).findings == []
    assert project.generate(check=True).findings == []


def test_a_fault_in_an_unselected_group_leaves_the_index_unchecked_and_says_so(project):
    project.spec("H/group")
    project.spec("H/u")
    index = project.page("index.md")
    project.spec("H/u", counts="many")
    report = nanospec.generate(project.specs / "G")
    assert report.ok
    assert [result.status for result in report.results] == ["not_run"]
    assert (project.pages / "index.md").read_text() == index


def test_the_index_links_to_no_group_that_has_no_pages(project):
    project.spec("H/group")
    nanospec.generate(project.specs / "G")
    assert "H/index.md" not in (project.pages / "index.md").read_text()


@pytest.mark.parametrize(
    ("specs", "rule"),
    [
        ({"G/t": {"count": 1}}, "unknown-key"),
        ({"G/t": {"profiles": {"splade": {"ndcg@10": 0.5}}}}, "unknown-subset"),
        ({"G/t": {"description": "{{ nothing }}"}}, "unknown-placeholder"),
        ({"G/u": {"name": "T"}}, "page-collision"),
        ({"G/index": {}}, "page-collision"),
        ({"H/group": {"name": "g"}}, "page-collision"),
        ({"H/group": {"collection": "G"}}, "page-collision"),
        ({"index.md/group": {}}, "page-collision"),
        ({"G/t": {"subsets": {"a.bm25": {}}}, "G/t.a": {}}, "page-collision"),
    ],
)
def test_a_faulty_spec_is_a_finding_and_no_page_is_written(project, specs, rule):
    for name, keys in specs.items():
        project.spec(name, **keys)
    report = project.generate()
    assert rules_of(report) == [rule]
    assert report.findings[0].location.line
    assert nanospec.rules(rule)
    assert not project.pages.exists()


def test_a_fault_that_validate_finds_too_is_reported_once(project):
    project.spec("G/t", description="{{ nothing }}", profiles={"splade": {"ndcg@10": 0.5}})
    report = nanospec.validate(project.specs)
    report.include(project.generate(check=True))
    assert sorted(rules_of(report)) == ["unknown-placeholder", "unknown-subset"]


def test_run_accepts_a_generated_config(tiny, tmp_path):
    pytest.importorskip("bm25s")
    nanospec.generate(tiny.specs, out=tmp_path / "deep" / "pages")
    report = nanospec.run(tmp_path / "deep/pages/G/configs/t.bm25.yaml", out=tmp_path / "runs")
    assert report.findings == []
    assert report.results[0].declared["ndcg@10"] == 0.8066
    assert report.results[0].measured["hit@10"] == 1


def test_a_template_can_extend_the_built_in_one_and_its_values_are_escaped(project, tmp_path):
    project.spec("G/t", family="a|b")
    block = "{% block sources %}\n## Ours\n\n{{ task.spec.family }}\n\n{% endblock %}"
    template = write(tmp_path / "mine" / "task.md.j2", '{% extends "builtin/task.md.j2" %}\n' + block)
    assert cli("generate", project.specs, "--templates", template.parent).code == 0
    card = (project.pages / "G" / "t.md").read_text()
    assert "## Ours\n\na&#124;b\n\n## Dataset Information" in card
    assert rules_of(project.generate(check=True)) == ["stale-page"]


def test_the_sandbox_changes_no_built_in_page(sample, tmp_path):
    template = write(tmp_path / "mine" / "task.md.j2", '{% extends "builtin/task.md.j2" %}')
    assert nanospec.generate(sample, with_texts=True).ok
    assert nanospec.generate(sample, with_texts=True, templates=template.parent, check=True).findings == []


@pytest.mark.parametrize(
    "fault",
    [
        *("{% if %}", "{{ task.nothing }}", "{{ 1 / 0 }}"),
        *("{{ task.__class__.__mro__ }}", "{{ task.subsets.pop() }}", "{{ '{0.__class__}'.format(task) }}"),
    ],
)
def test_a_faulty_template_is_a_finding_at_its_line(project, tmp_path, fault):
    template = write(tmp_path / "mine" / "task.md.j2", f"# Title\n{fault}\n")
    (finding,) = project.generate(templates=template.parent).findings
    assert finding.rule == "invalid-template"
    assert finding.location.file == template
    assert finding.location.line == 2


def test_a_folder_without_templates_is_refused(project, tmp_path):
    ran = cli("generate", project.specs, "--templates", tmp_path / "typo")
    assert ran.code == 2
    assert "task.md.j2" in ran.err


def test_validate_needs_no_jinja_without_placeholders_and_generate_no_engine(project):
    script = f"""
import sys, nanospec
assert nanospec.validate({str(project.specs)!r}).ok and "jinja2" not in sys.modules
assert nanospec.generate({str(project.specs)!r}).ok
assert not {{"torch", "jnius", "kiwipiepy", "zensical"}} & set(sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr == ""


@pytest.mark.parametrize(("declared", "count"), [({}, 0), ({"pyserini_tolerance": 0.03}, 1)])
def test_a_config_has_a_pyserini_tolerance_only_if_its_spec_does(project, declared, count):
    project.spec("G/group", subsets={"bm25": {"recipe": {"engine": "bm25s", "tokenizer": "regex"} | declared}})
    assert project.page("G/configs/t.bm25.yaml").count("pyserini_tolerance") == count
