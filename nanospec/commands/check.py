"""`check`: the main job."""

from __future__ import annotations

from nanospec.commands.generate import generate
from nanospec.commands.validate import validate
from nanospec.commands.verify import verify
from nanospec.core.report import Report
from nanospec.spec.loader import Paths, StrPath, as_paths


def check(
    paths: Paths = "specs",
    *,
    data: StrPath | None = None,
    out: StrPath | None = None,
    templates: StrPath | None = None,
    strict: bool = False,
    cache: bool = True,
    trust_remote_code: bool = False,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Report:
    """`validate`, `generate` with `check=True`, and `verify`, in one report. Writes no spec and no page."""
    paths = as_paths(paths)
    report = validate(paths, data=data, require_data=strict, jobs=jobs, scheduler=scheduler)
    report.include(generate(paths, out=out, check=True, templates=templates))
    report.include(
        verify(paths, data=data, cache=cache, trust_remote_code=trust_remote_code, jobs=jobs, scheduler=scheduler)
    )
    return report
