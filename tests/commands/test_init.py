import json
import shlex
import subprocess

import pytest
import yaml
from support import REPO, cli, write

import nanospec
from nanospec.scaffold.install_source import git_source

SOURCE = "git+https://example.org/team/nanospec@v1"


def contents(folder):
    return {path.relative_to(folder): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def workflow_of(folder):
    workflow = yaml.safe_load((folder / ".github" / "workflows" / "specs.yml").read_text())
    return workflow.get("env"), [step["run"] for step in workflow["jobs"]["validate"]["steps"] if "run" in step]


def test_the_starter_passes_its_own_workflow(tmp_path, monkeypatch):
    assert cli("init", tmp_path / "my demo", "--install-from", SOURCE).code == 0
    assert [path.name for path in tmp_path.iterdir()] == ["my demo"]
    monkeypatch.chdir(tmp_path / "my demo")
    settings, (_, *commands) = workflow_of(tmp_path / "my demo")
    assert settings == {"NANOSPEC_SOURCE": SOURCE}
    assert [cli(*shlex.split(command)[1:]).code for command in commands if "$BASE" not in command] == [0] * 4
    assert workflow_of(REPO)[1][1:] == commands
    assert cli("validate", "--require-data").code == 0
    assert f'@ {SOURCE}"' in (tmp_path / "my demo" / "README.md").read_text()
    assert (tmp_path / "my demo" / "specs" / "NanoSample" / "../../schemas/task.schema.json").is_file()


def test_with_no_known_source_ci_stops_and_says_what_to_set(tmp_path):
    assert "set NANOSPEC_SOURCE in" in cli("init", tmp_path).out
    settings, (install, *_) = workflow_of(tmp_path)
    ran = subprocess.run(["/bin/sh", "-c", install], env=settings | {"PATH": ""}, capture_output=True, text=True)
    assert ran.returncode != 0
    assert "NANOSPEC_SOURCE: set it at the top" in ran.stderr


@pytest.mark.parametrize("source", ["nanospec", "https://example.org/a", 'git+https://a/"$b"', "git+https://u:p@a/b"])
def test_a_source_that_is_no_plain_url_is_refused(tmp_path, source):
    ran = cli("init", tmp_path / "demo", "--install-from", source)
    assert ran.code == 2
    assert contents(tmp_path) == {}
    assert "--install-from" in ran.err


@pytest.mark.parametrize(
    ("url", "source"),
    [
        ("https://example.org/a.git", "git+https://example.org/a.git@abc"),
        ("https://token@example.org/a", "git+https://example.org/a@abc"),
        ("ssh://git@example.org/a", "git+ssh://git@example.org/a@abc"),
        ("file:///home/me/nanospec", None),
    ],
)
def test_the_source_is_the_remote_commit_that_was_installed(url, source):
    assert git_source(json.dumps({"url": url, "vcs_info": {"vcs": "git", "commit_id": "abc"}})) == source
    assert git_source(json.dumps({"url": url, "dir_info": {}})) is None


def test_nothing_is_overwritten_unasked(tmp_path):
    write(tmp_path / "README.md", "Mine.\n")
    write(tmp_path / "notes.txt", "Mine too.\n")
    before = contents(tmp_path)
    ran = cli("init", tmp_path)
    assert ran.code == 2
    assert contents(tmp_path) == before
    assert "README.md. Pass --overwrite" in ran.err
    assert tmp_path / "README.md" in nanospec.init(tmp_path, overwrite=True).written
    assert (tmp_path / "notes.txt").read_text() == "Mine too.\n"
    assert nanospec.init(tmp_path).written == []


def test_a_failure_midway_leaves_the_folder_as_it_was(tmp_path):
    write(tmp_path / "README.md", "Mine.\n")
    (tmp_path / "specs").symlink_to("nowhere")  # the last folder to be made
    before = contents(tmp_path)
    ran = cli("init", tmp_path, "--overwrite")
    assert ran.code == 2
    assert contents(tmp_path) == before
    assert "it is unchanged" in ran.err


def test_no_template_is_a_dot_file_which_packaging_would_skip():
    assert not list((REPO / "nanospec/scaffold/templates/starter").glob(".*"))


def test_an_existing_repository_keeps_its_own_files_and_gets_no_sample(tiny, tmp_path):
    mine = [write(tmp_path / name, "Mine.\n") for name in ("README.md", ".gitignore")]
    workflow = nanospec.init(tmp_path).workflow
    assert [path.name for path in tiny.specs.iterdir()] == ["G"]
    write(workflow, "An earlier release's.\n")
    assert nanospec.init(tmp_path, ci_only=True, overwrite=True).written == [workflow]
    assert {path.read_text() for path in mine} == {"Mine.\n"}
