"""`generate` and `site` on the published catalogue, beside `validate` of the same specs.

It compares processor time, because Zensical works on every core, and so would hide its cost on a large machine.
"""

import shutil
from dataclasses import replace
from functools import partial
from pathlib import Path

from harness import NANOSPEC, Timing, agree, argument_parser, checkout, in_turns, report, scratch, timed


def written_afresh(step: str, source: Path, out: Path) -> Timing:
    shutil.rmtree(out, ignore_errors=True)
    return timed([*NANOSPEC, step, source, "--out", out])


def addresses(folder: Path, suffix: str) -> set[Path]:
    return {path.relative_to(folder).with_suffix("") for path in folder.rglob(f"*{suffix}")}


if __name__ == "__main__":
    options = argument_parser(__doc__, rounds=3).parse_args()
    with scratch() as folder:
        sources = {"without prose": options.shared / "catalogue", "with prose": checkout(options.shared, folder)}
        for name, source in sources.items():
            specs, pages, site = (folder / name / part for part in ("specs", "pages", "site"))
            timed([*NANOSPEC, "import", "hakari", source, "--specs", specs])
            # Some scores in the published prose are wrong, so `validate` fails on it.
            validating = partial(timed, [*NANOSPEC, "validate", specs], status=int(name == "with prose"))
            steps = partial(written_afresh, "generate", specs, pages), partial(written_afresh, "site", pages, site)
            timings = in_turns(options.rounds, validating, *steps)
            validated, generated, built = (replace(each, seconds=each.cpu_seconds) for each in timings)
            agree(addresses(pages, ".md") <= addresses(site, ".html"), "the pages' addresses")
            report(f"generate, {name}", generated, validated)
            report(f"site, {name}", built, validated)
