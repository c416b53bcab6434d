import json
import shutil
import subprocess
from types import SimpleNamespace

import pytest
import yaml
from support import REPO, SAMPLE, cli, commit, write

import nanospec
from nanospec.scaffold.install_source import git_source

SOURCE = "git+https://example.org/team/nanospec@v1"


def contents(folder):
    return {path.relative_to(folder): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def settings_of(folder):
    return yaml.safe_load((folder / ".github" / "workflows" / "specs.yml").read_text())["env"]


def test_the_starter_is_sound_and_knows_its_source(tmp_path, monkeypatch):
    ran = cli("init", tmp_path / "my demo", "--install-from", SOURCE)
    assert (ran.code, ran.err) == (0, "")
    assert [path.name for path in tmp_path.iterdir()] == ["my demo"]
    monkeypatch.chdir(tmp_path / "my demo")
    assert settings_of(tmp_path / "my demo") == {"NANOSPEC_SOURCE": SOURCE}
    assert cli("validate", "--require-data").code == 0
    assert cli("generate", "--check").code == 0
    assert f'@ {SOURCE}"' in (tmp_path / "my demo" / "README.md").read_text()
    assert (tmp_path / "my demo" / "specs" / "NanoSample" / "../../schemas/task.schema.json").is_file()


def test_with_no_known_source_it_says_what_to_set(tmp_path):
    assert "set NANOSPEC_SOURCE in" in cli("init", tmp_path).out
    assert settings_of(tmp_path) == {"NANOSPEC_SOURCE": ""}


def test_a_checkout_without_symbolic_links_has_the_sample(tmp_path, monkeypatch):
    package = write(tmp_path / "checkout/nanospec/sample", "../specs/NanoSample").parent
    shutil.copytree(SAMPLE, tmp_path / "checkout/specs/NanoSample")
    shutil.copytree(REPO / "nanospec/scaffold/templates", package / "scaffold/templates")
    monkeypatch.setattr("nanospec.commands.init.resources", SimpleNamespace(files=lambda name: package))
    assert tmp_path / "demo/specs/NanoSample/group.yaml" in nanospec.init(tmp_path / "demo").written


@pytest.mark.parametrize("clone_converts", ["true", "false"])
def test_sources_and_tables_keep_their_bytes_through_git_for_windows(tmp_path, clone_converts):
    nanospec.init(author := tmp_path / "author")
    kept = {"faq.csv": b"a\r\n", "any/where.txt": b"a\n", "specs/G/a.tsv": b"a\r\n", "specs/G/data/qrels/t.tsv": b"a\n"}
    kept |= {"specs/G/t.lock": b"{}\n", "docs_out/index.md": b"a\n"}
    for name, content in kept.items():
        write(author / name, "").write_bytes(content)
    for arguments in (["init", "-q"], ["config", "core.autocrlf", "true"]):
        subprocess.run(["git", *arguments], cwd=author, check=True)
    commit(author)
    subprocess.run(["git", "clone", "-qc", f"core.autocrlf={clone_converts}", author, tmp_path / "clone"], check=True)
    assert {name: (tmp_path / "clone" / name).read_bytes() for name in kept} == kept


def test_a_repository_with_history_gets_no_rule_for_all_its_files(tmp_path):
    commit(write(tmp_path / "main.c", "").parent)
    assert "PATH -text" in cli("init", tmp_path).err
    rules = (tmp_path / ".gitattributes").read_text().splitlines()
    assert "specs/** -text" in rules
    assert "* -text" not in rules


def test_its_own_attributes_are_kept_and_what_they_lack_is_named(tmp_path):
    commit(write(tmp_path / ".gitattributes", "specs/**   -text\n").parent)
    advice = cli("init", tmp_path).err
    assert "specs/*/*.lock text eol=lf" in advice
    assert "specs/** -text" not in advice
    assert (tmp_path / ".gitattributes").read_text() == "specs/**   -text\n"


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
