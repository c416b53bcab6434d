"""Pages are made again with the templates that made them."""

import json
import shutil

import pytest
from support import rules_of, write

import nanospec
from nanospec.pipeline.publishing import publish
from nanospec.spec.loader import load_specs


def as_made(specs, *, check, out=None, templates=None):
    return publish(load_specs(specs), out, templates, check=check, as_made=True)


@pytest.fixture
def ours(project, tmp_path):
    folder = write(tmp_path / "ours/task.md.j2", "# Our {{ task.spec.family }}").parent
    assert project.generate(templates=folder).ok
    return folder


def test_the_templates_are_remembered_in_every_checkout(project, ours, tmp_path_factory):
    assert json.loads((project.pages / ".nanospec-pages").read_text()) == {"templates": "../ours"}
    project.spec("G/t", family="Puzzles")
    clone = shutil.copytree(ours.parent, tmp_path_factory.mktemp("elsewhere") / "clone")
    shutil.rmtree(ours)
    assert set(rules_of(as_made(clone / "specs", check=True))) == {"stale-page"}
    assert as_made(clone / "specs", check=False).ok
    assert "# Our Puzzles" in (clone / "docs_out/G/t.md").read_text()
    assert as_made(clone / "specs", check=True).findings == []


def test_plain_generate_goes_back_to_the_built_in_templates(project, ours):
    assert rules_of(project.generate(check=True)) == ["stale-page"]
    assert project.generate().removed == [project.pages / ".nanospec-pages"]
    assert as_made(project.specs, check=True).findings == []


def test_given_templates_win(project, ours, tmp_path):
    other = write(tmp_path / "other/task.md.j2", "# Other").parent
    assert as_made(project.specs, check=False, templates=other).ok
    assert as_made(project.specs, check=True).findings == []
    assert "# Other" in (project.pages / "G/t.md").read_text()


@pytest.mark.parametrize("check", [False, True])
def test_no_folder_is_started_unless_it_is_named(project, check):
    report = as_made(project.specs, check=check)
    assert (report.findings, report.folders, project.pages.exists()) == ([], [], False)
    assert as_made(project.specs, check=check, out=project.pages).folders == [project.pages]


def test_templates_that_are_gone_are_named(project, ours):
    shutil.rmtree(ours)
    with pytest.raises(nanospec.NanospecError, match="ours, which is gone"):
        as_made(project.specs, check=True)


@pytest.mark.parametrize("linked", [False, True])
def test_templates_outside_the_repository_are_not_read(project, ours, tmp_path_factory, linked):
    outside = write(tmp_path_factory.mktemp("outside") / "group.md.j2", "# Outside")
    if linked:
        (ours / outside.name).symlink_to(outside)
    else:
        assert project.generate(templates=outside.parent).ok
    with pytest.raises(nanospec.NanospecError, match="outside the repository"):
        as_made(project.specs, check=True)


def test_a_merge_conflict_is_regenerated(project, ours):
    before = project.files()
    for file in (project.pages / ".nanospec-pages", project.pages / "G/t.md"):
        first, second, *rest = file.read_text().splitlines()
        write(file, "\n".join([first, "<<<<<<< HEAD", second, "=======", '"templates": "x"', ">>>>>>> other", *rest]))
    assert rules_of(as_made(project.specs, check=True)) == ["stale-page"] * 2
    assert as_made(project.specs, check=False).ok
    assert project.files() == before


def test_a_manifest_that_names_nothing_is_mended_by_generate(project, ours):
    write(project.pages / ".nanospec-pages", "?")
    with pytest.raises(nanospec.NanospecError, match="does not say which templates"):
        as_made(project.specs, check=False)
    assert project.generate(templates=ours).written == [project.pages / ".nanospec-pages"]


def test_a_new_task_leaves_the_manifest_alone(project, ours):
    project.spec("G/u")
    assert project.pages / ".nanospec-pages" not in as_made(project.specs, check=False).written
