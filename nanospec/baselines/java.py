"""Finds a Java that Pyserini can use, or installs one from conda-forge into the cache."""

from __future__ import annotations

import logging
import os
import re
import shutil
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from nanospec.core import progress
from nanospec.core.errors import UnavailableError, first_line
from nanospec.core.extras import import_extra
from nanospec.core.files import cache_home, scratch_beside, swap_in

OLDEST_JAVA = 21
FORBID_INSTALL = "NANOSPEC_NO_JAVA_INSTALL"

# Lucene needs the vector module; Thai is segmented by locale data, which cut-down runtimes leave out.
_NEEDED_MODULES = ("jdk.incubator.vector", "jdk.localedata")
_USUAL_PLACES = (
    "/usr/lib/jvm/*",
    "/usr/java/*",
    "/opt/java/*",
    "/Library/Java/JavaVirtualMachines/*/Contents/Home",
    "/opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home",
    "~/.sdkman/candidates/java/*",
    "C:/Program Files/*/jdk*",
)
_log = logging.getLogger("nanospec")


def java_version(home: Path) -> int | None:
    """The major version of the Java at `home`, or None if Pyserini cannot use it."""
    try:
        release = (home / "release").read_text("utf-8", "replace")
    except OSError:
        return None
    version = re.search(r'^JAVA_VERSION="(\d+)', release, re.MULTILINE)
    whole = "MODULES=" not in release or all(module in release for module in _NEEDED_MODULES)
    return int(version[1]) if version and whole and int(version[1]) >= OLDEST_JAVA else None


def installed_javas() -> Iterator[Path]:
    """`java` on the PATH is often too old while a newer one lies beside it, so the usual folders are tried too."""
    from glob import glob

    if home := os.environ.get("JAVA_HOME"):
        yield Path(home)
    if program := shutil.which("java"):
        yield Path(program).resolve().parent.parent
    for pattern in _USUAL_PLACES:
        yield from map(Path, sorted(glob(os.path.expanduser(pattern))))  # noqa: PTH111, PTH207


@cache
def java_home() -> Path:
    return find_or_install_java(installed_javas())


def find_or_install_java(candidates: Iterable[Path]) -> Path:
    prefix = cache_home() / f"openjdk-{OLDEST_JAVA}"
    own = prefix / ("Library/lib/jvm" if os.name == "nt" else "lib/jvm")
    if found := next(filter(java_version, [*candidates, own]), None):
        return found
    remedy = f"install Java {OLDEST_JAVA} or later and set JAVA_HOME"
    if os.environ.get(FORBID_INSTALL, "0") not in ("", "0"):
        raise UnavailableError(f"no Java {OLDEST_JAVA} was found, and {FORBID_INSTALL} forbids installing it; {remedy}")
    import_extra("rattler", "pyserini")
    _log.warning(
        "no Java %d was found; installing conda-forge's OpenJDK into %s (%s=1 forbids this)",
        *(OLDEST_JAVA, prefix, FORBID_INSTALL),
    )
    try:
        with progress.step("Installing Java"):
            _install(prefix, own)
    except Exception as error:  # rattler's errors share no base class
        raise UnavailableError(f"Java could not be installed ({first_line(error)}); {remedy}") from error
    return own


def _install(prefix: Path, home: Path) -> None:
    """Builds the prefix under another name first, so a run that is cut short, or a second one, finds no half of it."""
    import asyncio
    from concurrent.futures import ThreadPoolExecutor

    import rattler

    async def solve_and_install(scratch: Path) -> None:
        gateway, wanted = rattler.Gateway(cache_dir=scratch / "downloads"), [f"openjdk {OLDEST_JAVA}.*"]
        machine = rattler.VirtualPackage.detect()
        records = await rattler.solve(["conda-forge"], wanted, gateway, virtual_packages=machine)
        await rattler.install(records, scratch / "prefix", cache_dir=scratch / "downloads", show_progress=False)

    with scratch_beside(prefix) as scratch, ThreadPoolExecutor(1) as thread:
        scratch.mkdir(parents=True)
        thread.submit(asyncio.run, solve_and_install(scratch)).result()  # a notebook's event loop may hold this thread
        if not java_version(home):
            swap_in(scratch / "prefix", prefix)
