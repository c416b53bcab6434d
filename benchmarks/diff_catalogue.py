"""`diff` of two copies of the published catalogue, beside one `validate`."""

import json
import shutil

from harness import NANOSPEC, agree, argument_parser, in_turns, report, scratch, timed

if __name__ == "__main__":
    options = argument_parser(__doc__, rounds=9).parse_args()
    with scratch() as folder:
        old, new = folder / "old", folder / "new"
        timed([*NANOSPEC, "import", "hakari", options.shared / "catalogue", "--specs", old])
        shutil.copytree(old, new)
        for work, changed in (("equal copies", 0), ("a setting changed in every task", 487)):
            ours, theirs = in_turns(
                options.rounds,
                lambda: timed([*NANOSPEC, "diff", old, new, "--format", "json"]),
                lambda: timed([*NANOSPEC, "validate", old]),
            )
            agree(len({each["task"] for each in json.loads(ours.output)["changes"]}) == changed, "what changed")
            report(work, ours, theirs)
            for group in new.glob("*/group.yaml"):
                group.write_text(group.read_text("utf-8").replace("recall: pooled", "recall: per_query"), "utf-8")
