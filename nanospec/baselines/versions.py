"""The installed versions that a result depends on."""

from __future__ import annotations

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
    return [
        f"the figures were made with {package} {version}, but this run has {actual or 'none'}"
        for package, version in recorded.items()
        if (actual := used.get(package) or installed_version(package)) != version
    ]
