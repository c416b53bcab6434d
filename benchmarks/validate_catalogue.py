"""`validate` on the imported catalogue, beside a process that only loads the same files with libyaml."""

import sys

from harness import NANOSPEC, agree, argument_parser, in_turns, report, scratch, timed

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
        nanospec.import_hakari(options.shared / "catalogue", folder)
        ours, theirs = in_turns(
            options.rounds,
            lambda: timed([*NANOSPEC, "validate", folder], status=1),  # the NFCorpus tasks fail
            lambda: timed([sys.executable, "-c", LOAD_ONLY, folder]),
        )
    agree(ours.output.splitlines()[-1].startswith(f"{theirs.output.strip()} tasks:"), "the number of tasks")
    report(f"validate, {theirs.output.strip()} tasks", ours, theirs)
