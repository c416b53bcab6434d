"""`validate`, `new` and `audit` on ten times the usual input, beside the usual size."""

import json
import shutil
from collections.abc import Callable
from pathlib import Path

from harness import (
    NANOSPEC,
    Timing,
    agree,
    argument_parser,
    grown_corpus,
    in_turns,
    scifact,
    scratch,
    timed,
    write_group,
    write_task,
)

import nanospec
from nanospec.spec.loader import load_specs
from nanospec.tables.dataset import TaskData
from nanospec.tables.writer import write_texts

Side = Callable[[], Timing]


def many_specs(shared: Path, folder: Path, count: int) -> Side:
    """The catalogue's tasks, repeated under further names."""
    nanospec.import_hakari(shared / "catalogue", folder)
    tasks = load_specs(folder).tasks
    for task in tasks:
        task.document.path.unlink()
    for number in range(count):
        task = tasks[number % len(tasks)]
        text = task.document.text.replace(f"\nname: {task.name}\n", f"\nname: t{number}\n")
        task.document.path.with_stem(f"t{number}").write_text(text, "utf-8")
    return lambda: timed([*NANOSPEC, "validate", folder, "--format", "json"])


def with_documents(data: TaskData, folder: Path, count: int) -> dict[str, Side]:
    group, corpus = folder / "specs/G", grown_corpus(data, count)
    write_group(group, "en", {})
    write_task(group, "t", data, corpus)
    write_group(folder / "small/G", "en", {})
    write_task(folder / "small/G", "t", data, data.corpus)
    write_texts(folder / "training.jsonl", corpus)

    def new() -> Timing:
        for made in (folder / "new", folder.parent / "cache"):
            shutil.rmtree(made, ignore_errors=True)
        options = ["--language", "en", "--task", f"t={group / 'data'}", "--specs", folder / "new", "--format", "json"]
        return timed([*NANOSPEC, "new", "G", *options])

    audit = [*NANOSPEC, "audit", folder / "small", folder / "training.jsonl", "--format", "json"]
    return {
        "validate": lambda: timed([*NANOSPEC, "validate", group, "--require-data", "--format", "json"]),
        "new": new,
        "audit": lambda: timed(audit, status=1),  # the training file holds the task's positives
    }


def compare(work: str, rounds: int, usual: Side, tenfold: Side, outcome: Callable[[dict], object]) -> None:
    small, large = in_turns(rounds, usual, tenfold)
    agree(outcome(json.loads(small.output)) == outcome(json.loads(large.output)), f"the outcome of {work}")
    ratio = f"{large.seconds / small.seconds:.1f}× the time"
    print(f"{work}: {large.seconds:.2f} s beside {small.seconds:.2f} s, {ratio}, {large.megabytes:.0f} MB")


if __name__ == "__main__":
    options = argument_parser(__doc__, rounds=3).parse_args()
    with scratch() as folder:
        sides = [many_specs(options.shared, folder / f"specs{count}", count) for count in (500, 5000)]
        compare("validate, 5,000 specs", options.rounds, *sides, lambda report: report["findings"])
        usual, tenfold = (with_documents(scifact(options.shared), folder / str(n), n) for n in (10_000, 100_000))
        outcomes = {
            "validate": lambda report: report["summary"]["passed"],
            "new": lambda report: report["created"][0]["counts"],
            "audit": lambda report: [task["positives_found"] for task in report["tasks"]],
        }
        for name, outcome in outcomes.items():
            compare(f"{name}, 100,000 documents", options.rounds, usual[name], tenfold[name], outcome)
