"""A specs folder as it was at a git revision, checked out into a scratch folder."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Iterable
from pathlib import Path

from nanospec.core.errors import NanospecError


class Revision:
    """`near` is a path in the repository. A name of zeros stands for no commit, as in a first push."""

    def __init__(self, name: str, near: Path, scratch: Path) -> None:
        self.name, self._scratch, self.tree = name, scratch, scratch / "tree"
        self._top = next(folder for folder in (near.resolve(), *near.resolve().parents) if folder.is_dir())
        self._top = Path(os.fsdecode(self._git("rev-parse", "--show-toplevel").rstrip(b"\n")))
        if len(name) < 40 or name.strip("0"):
            self._git("read-tree", self._git("rev-parse", "--verify", "--end-of-options", f"{name}^{{tree}}").strip())

    def place_of(self, path: Path) -> Path:
        if not path.resolve().is_relative_to(self._top):
            raise NanospecError(f"{path} is outside the repository {self._top}; compare one repository's specs")
        return self.tree / path.resolve().relative_to(self._top)

    def check_out(self, places: Iterable[Path]) -> None:
        """Those of `places` that lie in `tree`. The user's index and working tree are not touched."""
        tidy = (Path(os.path.normpath(place)) for place in places)
        if paths := [place.relative_to(self.tree) for place in tidy if place.is_relative_to(self.tree)]:
            files = self._git("--literal-pathspecs", "ls-files", "-z", "--", *paths)
            self._git("checkout-index", "--force", f"--prefix={self.tree}/", "-z", "--stdin", given=files)

    def _git(self, *arguments: str | bytes | Path, given: bytes = b"") -> bytes:
        settings = os.environ | {"GIT_INDEX_FILE": str(self._scratch / "index")}
        try:
            done = subprocess.run(["git", *arguments], input=given, cwd=self._top, env=settings, capture_output=True)
        except OSError as error:
            raise NanospecError(f"`{self.name}` is no folder, and git cannot be run: {error.strerror}") from error
        if done.returncode:
            cause = done.stderr.decode(errors="replace").strip().partition("\n")[0]
            raise NanospecError(
                f"`{self.name}` is neither a folder nor a revision that git can read ({cause}). "
                "Name one of those; in CI, fetch the history with `fetch-depth: 0`"
            )
        return done.stdout
