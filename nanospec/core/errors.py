"""The exceptions that nanospec raises on purpose."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from nanospec.core.findings import Finding


class NanospecError(Exception):
    """The job could not be done. The message names the cause and the remedy; the CLI exits 2."""


class UnavailableError(NanospecError):
    """Something that a check needs is not at hand: data, an extra, Java or a model. The check is `not_run`."""


class UnreadableError(UnavailableError):
    """A table exists but cannot be read. The findings that say why have already been reported."""


class InputError(NanospecError):
    """A spec or data file has error findings that stop the job. The CLI prints them and exits 1."""

    def __init__(self, findings: Iterable[Finding]) -> None:
        self.findings = tuple(findings)
        super().__init__(self.findings)

    def attributed(self, task: str, subset: str | None = None) -> list[Finding]:
        """The findings, marked as those of one task."""
        return [replace(finding, task=task, subset=subset) for finding in self.findings]

    def __str__(self) -> str:
        return "\n".join(str(finding) for finding in self.findings)


def first_line(error: BaseException) -> str:
    """Another library's error, short enough to quote inside a message."""
    return (str(error).strip().splitlines() or [type(error).__name__])[0].rstrip(".")
