"""The installed versions that a result depends on."""

from __future__ import annotations

import shlex
from collections.abc import Iterable, Mapping
from functools import cache


@cache
def installed_version(package: str) -> str | None:
    from importlib import metadata

    try:
        return metadata.version(package).partition("+")[0]  # torch's build label, +cpu, is not a release
    except (metadata.PackageNotFoundError, ValueError):
        return None


def installed_versions(packages: Iterable[str]) -> dict[str, str]:
    return {package: version for package in packages if (version := installed_version(package))}


def version_differences(recorded: Mapping[str, str], used: Mapping[str, str]) -> list[str]:
    """A spec can name any package, so the way to install is given only for those that the run itself used."""
    return [
        f"the figures were made with {package} {version}, but this run has {actual or 'none'}"
        + (f"; {install_command(package, version)}" if package.lower() in used and installed_version(package) else "")
        for package, version in recorded.items()
        if (actual := used.get(package.lower()) or installed_version(package)) != version
    ]


def install_command(package: str, version: str) -> str:
    wanted = shlex.quote(f"{package}=={version}")
    return f"run `pip install {wanted}` (in a checkout: `uv pip install --no-config {wanted}`, then `uv run --no-sync`)"
