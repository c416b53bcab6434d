"""The published BM25 recipe with nothing cached, beside a plain loop over the same tokenizer and bm25s."""

import sys
from pathlib import Path

from harness import (
    NANOSPEC,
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

import nanospec
from nanospec.tables.dataset import load_task_data


def compare(root: Path, task: str, language: str, tokenizer: str, rounds: int) -> None:
    data = load_task_data(root, task)
    with scratch() as folder:
        group = folder / "specs/G"
        write_group(
            group,
            language,
            {"bm25": {"depth": 500, "recipe": {"engine": "bm25s", "tokenizer": tokenizer, "normalize": False}}},
        )
        write_task(group, "t", data, data.corpus)
        nanospec.generate(group)
        plain = [
            sys.executable,
            Path(__file__).with_name("plain.py"),
            f"bm25-{language}",
            group / "data",
            "t",
            folder / "run",
        ]
        ours, theirs = in_turns(
            rounds,
            lambda: timed([*NANOSPEC, "run", folder / "docs_out/G/configs/t.bm25.yaml", "--no-cache", "--out", folder]),
            lambda: timed(plain),
        )
        agree(lists_in(folder / "t.bm25.run") == lists_in(folder / "run"), "the lists")
    report(f"{task}, {len(data.corpus):,} documents", ours, theirs)


if __name__ == "__main__":
    options = argument_parser(__doc__, rounds=3).parse_args()
    compare(options.shared / "nano/NanoMedical", "NanoSciFact", "en", "english", options.rounds)
    compare(options.shared / "nano/NanoMTEB-Korean", "squad_kor_v1", "ko", "kiwi", options.rounds)
