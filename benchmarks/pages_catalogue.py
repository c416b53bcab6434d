"""`generate` and `site` on the published catalogue, beside another release of nanospec. Times are CPU seconds."""

import resource
import shutil
from dataclasses import replace
from functools import partial
from pathlib import Path

from harness import NANOSPEC, Command, Timing, agree, argument_parser, checkout, in_turns, report, scratch, timed


def cpu_seconds() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def written_afresh(command: Command, out: Path) -> Timing:
    """CPU time, because Zensical works on every core, and so would hide its cost on a large machine."""
    shutil.rmtree(out, ignore_errors=True)
    before = cpu_seconds()
    timing = timed([*command, "--out", out])
    return replace(timing, seconds=cpu_seconds() - before)


def pages_in(folder: Path) -> set[Path]:
    return {path.relative_to(folder) for suffix in ("md", "html") for path in folder.rglob(f"*.{suffix}")}


if __name__ == "__main__":
    parser = argument_parser(__doc__, rounds=3)
    parser.add_argument("beside", type=Path, help="the `nanospec` program of another release, with its `site` extra")
    parser.add_argument("--generate-rounds", type=int, default=9, help="the same for `generate`, which is brief")
    options = parser.parse_args()
    # With PYTHONPATH on this checkout, the other release's program would run this code.
    beside: Command = ["/usr/bin/env", "-u", "PYTHONPATH", options.beside]
    with scratch() as folder:
        timed([*beside, "import", "hakari", options.shared / "catalogue", "--specs", folder / "figures"])
        timed([*NANOSPEC, "import", "hakari", checkout(options.shared, folder), "--specs", folder / "prose"])
        # The last side has far more to write: the published pages' prose, which the other release cannot import.
        sides = {"theirs": (beside, "figures"), "ours": (NANOSPEC, "figures"), "prose": (NANOSPEC, "prose")}
        for step, rounds in (("generate", options.generate_rounds), ("site", options.rounds)):
            sources = {name: specs if step == "generate" else f"generate-{name}" for name, (_, specs) in sides.items()}
            turns = (
                partial(written_afresh, [*program, step, folder / sources[name]], folder / f"{step}-{name}")
                for name, (program, _) in sides.items()
            )
            theirs, ours, with_prose = in_turns(rounds, *turns)
            agree(pages_in(folder / f"{step}-theirs") <= pages_in(folder / f"{step}-ours"), "the pages' addresses")
            report(f"{step}, the same specs", ours, theirs)
            report(f"{step}, ours with the published prose too", with_prose, theirs)
