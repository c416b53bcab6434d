"""`validate` on the imported catalogue, beside a process that only loads the same files with libyaml."""

import sys
from functools import partial

from harness import NANOSPEC, agree, argument_parser, checkout, in_turns, report, scratch, timed

import nanospec

LOAD_ONLY = """
import glob, sys, yaml
tasks = 0
for name in glob.glob(sys.argv[1] + "/*/*.yaml"):
    with open(name, "rb") as file:
        tasks += "counts" in yaml.load(file, yaml.CSafeLoader)
print(tasks)
"""

if __name__ == "__main__":
    options = argument_parser(__doc__, rounds=15).parse_args()
    with scratch() as folder:
        # The published pages contradict some of their figures, so the specs with prose have errors.
        for name, source, status in (
            ("no", options.shared / "catalogue", 0),
            ("its", checkout(options.shared, folder), 1),
        ):
            nanospec.import_hakari(source, specs := folder / name)
            ours, theirs = in_turns(
                options.rounds,
                partial(timed, [*NANOSPEC, "validate", specs], status=status),
                partial(timed, [sys.executable, "-c", LOAD_ONLY, specs]),
            )
            agree(ours.output.splitlines()[-1].startswith(f"{theirs.output.strip()} tasks:"), "the number of tasks")
            report(f"validate, {theirs.output.strip()} tasks with {name} prose", ours, theirs)
