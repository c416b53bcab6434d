"""`check --since` for an edit of prose, and a `sync` with nothing to do, beside `validate` and `generate --check`."""

import shutil
import subprocess
from functools import partial
from pathlib import Path

from harness import NANOSPEC, Timing, agree, argument_parser, checkout, in_turns, report, scratch, timed

import nanospec

GROUP = "spec_version: 2\nname: G\nlanguage: en\ndata: {path: data}\n"
TASK = """\
spec_version: 2
name: t{seed}
source:
  files: {{scifact: {{path: ../../raw}}}}
  layout: beir
  cut: {{seed: {seed}}}
"""


def both_steps(specs: Path, status: int = 0) -> Timing:
    first, second = (
        timed([*NANOSPEC, "validate", specs], status=status),
        timed([*NANOSPEC, "generate", specs, "--check"]),
    )
    return Timing(first.seconds + second.seconds, max(first.megabytes, second.megabytes), first.output)


def commit(folder: Path) -> None:
    git = ["git", "-C", str(folder), "-c", "user.name=nanospec", "-c", "user.email=benchmarks@example.org"]
    for arguments in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "A change"]):
        subprocess.run([*git, *arguments], check=True)


def gate(source: Path, folder: Path, status: int, rounds: int, name: str) -> None:
    nanospec.import_hakari(source, specs := folder / "specs")
    nanospec.generate(specs)
    commit(folder)
    task = specs / "NanoMTEB-Thai/miracl_th.yaml"
    task.write_text(task.read_text("utf-8") + "licence: As the source's\n", "utf-8")
    nanospec.generate(specs)
    commit(folder)
    check = partial(timed, [*NANOSPEC, "check", specs, "--since", "HEAD~1"], status=status)
    ours, theirs = in_turns(rounds, check, partial(both_steps, specs, status))
    agree(ours.output.splitlines()[-1] == theirs.output.splitlines()[-1], "the verdict")
    report(f"check --since, the catalogue with {name} prose", ours, theirs)


def idle_sync(shared: Path, folder: Path, rounds: int) -> None:
    shutil.copytree(shared / "native/beir-scifact", folder / "raw")
    (specs := folder / "specs").joinpath("G").mkdir(parents=True)
    (specs / "G/group.yaml").write_text(GROUP)
    for seed in range(10):
        (specs / f"G/t{seed}.yaml").write_text(TASK.format(seed=seed))
    timed([*NANOSPEC, "sync", specs, "--jobs", 2], [*NANOSPEC, "generate", specs])
    ours, theirs = in_turns(rounds, partial(timed, [*NANOSPEC, "sync", specs]), partial(both_steps, specs))
    agree("Measured 10 of 10 tasks; changed 0 specs" in ours.output, "there being nothing to do")
    report("sync with nothing to do, ten tasks", ours, theirs)


if __name__ == "__main__":
    options = argument_parser(__doc__, rounds=5).parse_args()
    with scratch() as folder:
        gate(options.shared / "catalogue", folder / "figures", 0, options.rounds, "no")
        # The published pages contradict some of their figures, so the specs with prose have errors.
        gate(checkout(options.shared, folder), folder / "prose", 1, options.rounds, "its")
        idle_sync(options.shared, folder / "ten", options.rounds)
