"""A specs folder as it was at a git revision, checked out into a scratch folder."""

from __future__ import annotations

import contextlib
import os
import re
import shutil
import subprocess
from collections.abc import Iterable
from functools import cached_property, partial
from pathlib import Path

from nanospec.core.errors import NanospecError

# git-lfs would download what it lacks, and CI has no token for that once it has checked out.
_WITHOUT_LFS = ("-c", "filter.lfs.process=", "-c", "filter.lfs.smudge=", "-c", "filter.lfs.required=false")
_LFS_POINTER = re.compile(rb"version https://git-lfs\S+\noid sha256:([0-9a-f]{64})\nsize \d+\n")
_MAX_POINTER_BYTES = 1024


class _GitError(NanospecError):
    """Git ran, and refused."""


class LostCommitError(NanospecError):
    """A commit that is named in full is neither in the clone nor to be fetched."""


class Revision:
    """A git revision.

    `near` is a path in the repository. A name of zeros stands for no commit, as in a first push.
    """

    def __init__(self, name: str, near: Path, scratch: Path) -> None:
        self.name, self._scratch, self.tree = name, scratch, scratch / "tree"
        self._top = next(folder for folder in (near.resolve(), *near.resolve().parents) if folder.is_dir())
        self._top = Path(self._answer("rev-parse", "--show-toplevel"))
        if len(name) < 40 or name.strip("0"):
            self._git("read-tree", self._tree())

    def _tree(self) -> str:
        """A commit that a force push has left behind is fetched."""
        find = partial(self._answer, "rev-parse", "--verify", "--end-of-options", f"{self.name}^{{tree}}")
        with contextlib.suppress(_GitError):
            return find()
        unknown = f"`{self.name}` is neither a folder nor a revision in this clone"
        if self._answer("rev-parse", "--is-shallow-repository") == "true":
            remedy = "Run `git fetch --unshallow`; in CI, check out with `fetch-depth: 0`"
            raise NanospecError(f"{unknown}, which is shallow. {remedy}")
        if not re.fullmatch(r"[0-9a-f]{40,64}", self.name):
            raise NanospecError(f"{unknown}. Check its spelling, or fetch it")
        with contextlib.suppress(_GitError):
            self._git("fetch", "--no-tags", "--no-write-fetch-head", "origin", self.name)
            return find()
        raise LostCommitError(
            f"{unknown}: no fetched branch or tag holds that commit, as after a force push. "
            f"Run `git fetch origin {self.name}` with access to it, or name 40 zeros to take every task as new"
        )

    def place_of(self, path: Path) -> Path:
        if not path.resolve().is_relative_to(self._top):
            raise NanospecError(f"{path} is outside the repository {self._top}; compare one repository's specs")
        return self.tree / path.resolve().relative_to(self._top)

    def holds(self, path: Path) -> bool:
        """Whether the revision has a file at or under a path of the working tree."""
        inside = path.resolve().is_relative_to(self._top)
        return inside and bool(
            self._git("--literal-pathspecs", "ls-files", "--", path.resolve().relative_to(self._top))
        )

    def check_out(self, places: Iterable[Path]) -> None:
        """Checks out those of `places` that lie in `tree`, into a scratch folder.

        The user's index and working tree are not touched. A file in Git LFS stays
        a pointer unless this clone has its content.
        """
        tidy = (Path(os.path.normpath(place)) for place in places)
        if paths := [place.relative_to(self.tree) for place in tidy if place.is_relative_to(self.tree)]:
            files = self._git("--literal-pathspecs", "ls-files", "-z", "--", *paths)
            self._git(
                *_WITHOUT_LFS, "checkout-index", "--force", f"--prefix={self.tree}/", "-z", "--stdin", given=files
            )
            for file in files.split(b"\0")[:-1]:
                self._fill_from_lfs(self.tree / os.fsdecode(file))

    def _fill_from_lfs(self, file: Path) -> None:
        if file.is_symlink() or not file.is_file() or file.stat().st_size > _MAX_POINTER_BYTES:
            return
        if pointer := _LFS_POINTER.fullmatch(file.read_bytes()):
            digest = pointer[1].decode()
            if (content := self._lfs_objects / digest[:2] / digest[2:4] / digest).is_file():
                shutil.copyfile(content, file)

    @cached_property
    def _lfs_objects(self) -> Path:
        storage = self._answer("config", "--default", "lfs", "lfs.storage")
        return self._top / self._answer("rev-parse", "--git-common-dir") / storage / "objects"

    def _answer(self, *arguments: str) -> str:
        return os.fsdecode(self._git(*arguments).rstrip(b"\n"))

    def _git(self, *arguments: str | Path, given: bytes = b"") -> bytes:
        settings = os.environ | {"GIT_INDEX_FILE": str(self._scratch / "index"), "GIT_TERMINAL_PROMPT": "0"}
        try:
            done = subprocess.run(["git", *arguments], input=given, cwd=self._top, env=settings, capture_output=True)
        except OSError as error:
            raise NanospecError(f"`{self.name}` is no folder, and git cannot be run: {error.strerror}") from error
        if done.returncode:
            cause = done.stderr.decode(errors="replace").strip().partition("\n")[0]
            raise _GitError(f"`{self.name}` is no folder, and git cannot read it as a revision in {self._top}: {cause}")
        return done.stdout
