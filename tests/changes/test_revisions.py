import shutil
import subprocess

import pytest
from support import cli, commit, write

import nanospec
from nanospec.changes.revisions import Revision
from nanospec.core.errors import NanospecError


def git(folder, *arguments):
    subprocess.run(["git", *arguments], cwd=folder, check=True, capture_output=True)


@pytest.mark.parametrize(
    ("depth", "name", "cause"),
    [
        ([], "1" * 40, "as after a force push. Run `git fetch origin 1111"),
        ([], "mian", "Check its spelling"),
        (["--depth=1"], "HEAD~1", "shallow.*fetch-depth: 0"),
    ],
)
def test_an_unknown_revision_is_refused_with_its_cause(tmp_path, depth, name, cause):
    origin = write(tmp_path / "origin/a", "").parent
    commit(origin)
    commit(origin)
    git(tmp_path, "clone", "--no-local", *depth, "origin", "clone")
    with pytest.raises(NanospecError, match=cause) as raised:
        Revision(name, tmp_path / "clone", tmp_path)
    assert ("fetch-depth" in str(raised.value)) == bool(depth)


def test_a_folder_outside_any_repository_is_named_as_the_cause(tmp_path):
    with pytest.raises(NanospecError, match="not a git repository"):
        Revision("HEAD", tmp_path, tmp_path)


@pytest.mark.skipif(not shutil.which("git-lfs"), reason="needs git-lfs")
def test_tables_in_lfs_are_read_if_at_hand_and_never_downloaded(tiny, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    git(tmp_path, "init")
    git(tmp_path, "lfs", "install", "--local")
    git(tmp_path, "lfs", "track", "*.jsonl")
    base = commit(tmp_path)
    tiny.texts("queries", ("q1", "plums"), ("q2", "a pears"))
    tiny.append(tiny.task, "version: 2\n")
    assert "'apples' → 'plums'" in cli("diff", base).out
    shutil.rmtree(tmp_path / ".git/lfs/objects")  # and there is no remote, so a download would fail
    assert nanospec.diff(base, check=True).exit_code == 0
    revision = Revision(base, tmp_path, write(tmp_path / "scratch/a", "").parent)
    revision.check_out([table := revision.place_of(tiny.data / "queries/t.jsonl")])
    assert table.read_text().startswith("version https://git-lfs")
