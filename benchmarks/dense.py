"""The dense engine, from cold and from the cache, beside `SentenceTransformer.encode` and exact search."""

import shutil
import sys
from pathlib import Path

from harness import (
    NANOSPEC,
    Timing,
    agree,
    argument_parser,
    in_turns,
    lists_in,
    report,
    scratch,
    timed,
    write_group,
    write_task,
)
from plain import MODEL

import nanospec
from nanospec.scoring.metrics import score_lists
from nanospec.tables.dataset import load_task_data

if __name__ == "__main__":
    options = argument_parser(__doc__, rounds=3).parse_args()
    data = load_task_data(options.shared / "nano/NanoMTEB-Korean", "squad_kor_v1")
    with scratch() as folder:
        group = folder / "specs/G"
        write_group(group, "ko", {"dense": {"depth": 500, "recipe": {"engine": "dense", "model": MODEL}}})
        write_task(group, "t", data, data.corpus)
        nanospec.generate(group)
        run = [*NANOSPEC, "run", folder / "docs_out/G/configs/t.dense.yaml", "--out", folder]

        def from_cold() -> Timing:
            shutil.rmtree(folder / "cache", ignore_errors=True)
            return timed(run)

        plain = [sys.executable, Path(__file__).with_name("plain.py"), "dense", group / "data", "t", folder / "run"]
        cold, cached, theirs = in_turns(options.rounds, from_cold, lambda: timed(run), lambda: timed(plain))
        # Torch and NumPy round a product differently, which can swap near-ties far down a list.
        scored = [score_lists(lists_in(folder / name), data.positives) for name in ("t.dense.run", "run")]
        agree(scored[0] == scored[1], "each query's scores")
    report("dense, from cold", cold, theirs)
    report("dense, from the cache", cached, theirs)
