"""Which files a manifest lets nanospec replace."""

import itertools
import json
import os
import shutil

import pytest
from support import write

from nanospec.core.errors import NanospecError
from nanospec.core.manifest import Manifest, digest, stamp


def put(folder, manifest=".list", *, prune=False, **files):
    listing = Manifest(folder / manifest)
    with listing.staging() as stage:
        stage.remove(listing.own_files() if prune else [])
        for name, text in files.items():
            write(stage.path_for(folder / name), text)
        listing.refuse_foreign(stage, "Pass --overwrite")


def texts(folder):
    return {path.name: path.read_text() for path in folder.glob("[abc]")}


def test_earlier_files_stay_listed_until_they_are_edited(tmp_path):
    put(tmp_path, a="1", b="1")
    put(tmp_path, a="2")
    put(tmp_path, b="2")
    write(tmp_path / "a", "Mine.")
    with pytest.raises(NanospecError, match="--overwrite"):
        put(tmp_path, a="3", b="3")
    put(tmp_path, prune=True, c="3")
    assert texts(tmp_path) == {"a": "Mine.", "c": "3"}
    assert sorted(path.name for path in tmp_path.iterdir()) == [".list", "a", "c"]


def test_a_stamp_holds_only_under_its_own_name(tmp_path):
    files = [write(tmp_path / name, f"{stamp('a')}\nEdited.") for name in "ab"]
    assert list(map(Manifest(tmp_path / ".list").owns, files)) == [True, False]


def test_a_conflicted_manifest_still_lists_its_files(tmp_path):
    put(tmp_path, a="1")
    write(tmp_path / ".list", f'<<<<<<<\n"a": "{0:064}"\n=======\n{(tmp_path / ".list").read_text()}>>>>>>>\n')
    put(tmp_path, a="2")
    assert json.loads((tmp_path / ".list").read_text()) == {"sha256": {"a": digest(tmp_path / "a")}}


def test_a_users_file_is_not_taken_for_a_manifest(tmp_path):
    write(tmp_path / "a.json", '{"mine": "yes"}')
    with pytest.raises(NanospecError, match=r"a\.json"):
        put(tmp_path, "a.json", a="1")


def test_no_entry_leads_out_of_the_folder(tmp_path):
    mine = write(tmp_path / "mine", "Mine.")
    write(tmp_path / "out/.list", json.dumps(dict.fromkeys(["../mine", str(mine), "\0"], digest(mine))))
    put(tmp_path / "out", prune=True, a="1")
    assert mine.exists()


@pytest.mark.parametrize("manifest", [".list", "a.json"])
@pytest.mark.parametrize("is_first", [False, True])
def test_other_bytes_can_follow_a_kill_at_any_point(tmp_path, monkeypatch, manifest, is_first):
    """A copy of the folder, taken before a file operation, is what a kill there would leave."""
    (folder := tmp_path / "out").mkdir()
    if not is_first:
        put(folder, manifest, a="1", c="1")
    left, numbers = [], itertools.count()

    def after_a_copy(operation):
        def observed(*arguments, **options):
            left.append(shutil.copytree(folder, tmp_path / str(next(numbers))))
            return operation(*arguments, **options)

        return observed

    with monkeypatch.context() as patch:
        for name in ("replace", "rename", "unlink", "link"):
            patch.setattr(os, name, after_a_copy(getattr(os, name)))
        put(folder, manifest, prune=True, a="2", b="2")
    assert len(left) > 8
    for killed in left:
        put(killed, manifest, prune=True, a="3")
        assert texts(killed) == {"a": "3"}
