"""Moves each kind of figure, up and down, in every published task, and counts the moves that `validate` catches."""

import copy
from decimal import Decimal
from pathlib import Path
from typing import Any

from harness import argument_parser, scratch

import nanospec
from nanospec.spec.figures import rounded
from nanospec.spec.loader import load_specs
from nanospec.spec.tasks import Task
from nanospec.spec.yaml.writer import dump_yaml, plain_values

SCORE_STEP, MEAN_STEP = Decimal("0.0002"), Decimal("0.02")
MOVES: dict[tuple[str, ...], int | Decimal] = {
    **{("counts", key): 1 for key in ("queries", "documents", "positive_qrels")},
    ("positives_per_query", "mean"): MEAN_STEP,
    **{("positives_per_query", key): 1 for key in ("min", "median", "max", "multi_positive_queries")},
    **{("mean_chars", key): MEAN_STEP for key in ("query", "document")},
    **{("profiles", "bm25", metric): SCORE_STEP for metric in ("ndcg@10", "hit@10", "recall@100")},
    ("profiles", "reranking_hybrid", "recall@100"): SCORE_STEP,
    ("profiles", "reranking_hybrid", "safeguard_rows"): 1,
}


def moved(values: dict[str, Any], path: tuple[str, ...], step: int | Decimal) -> dict[str, Any] | None:
    """None if the moved figure leaves its range: any type check would catch that."""
    values = section = copy.deepcopy(values)
    for key in path[:-1]:
        section = section[key]
    figure = section[path[-1]] + step
    # A score is written as people write it, to four decimals; more digits would make whole-number rules sharper.
    section[path[-1]] = rounded(figure, 4) if abs(step) == SCORE_STEP else figure
    return None if figure < 0 or (abs(step) == SCORE_STEP and figure > 1) else values


def share_caught(tasks: list[Task], path: tuple[str, ...], data: Path | None) -> str:
    caught = total = 0
    for step in (MOVES[path], -MOVES[path]):
        changed = {task: values for task in tasks if (values := moved(plain_values(task.spec), path, step))}
        for task, values in changed.items():
            task.document.path.write_text(dump_yaml(values), "utf-8")
        if changed:
            report = nanospec.validate([task.document.path for task in changed], data=data)
            caught += len({finding.location.file for finding in report.errors})
        total += len(changed)
        for task in changed:
            task.document.path.write_text(task.document.text, "utf-8")
    return f"{caught / total:.1%} of {total}"


if __name__ == "__main__":
    shared = argument_parser(__doc__, rounds=1).parse_args().shared
    with scratch() as folder:
        nanospec.import_hakari(shared / "catalogue", folder / "specs")
        before = nanospec.validate(folder / "specs", data=shared / "nano")
        faulty = {finding.task for finding in before.errors}
        right = [task for task in load_specs(folder / "specs").tasks if task.id not in faulty]
        at_hand = {(result.task, result.subset) for result in before.results if result.holds}
        nanospec.init(folder / "starter")
        sample = load_specs(folder / "starter/specs").tasks
        print("| Figure | Moved by | Caught without data | Caught with data |\n|---|---|---|---|")
        for path, step in MOVES.items():
            subset = path[1] if path[0] == "profiles" else None
            real = [task for task in right if (task.id, subset) in at_hand]
            with_data = (
                share_caught(real, path, shared / "nano") if real else share_caught(sample, path, None) + " (sample)"
            )
            print(f"| `{'.'.join(path)}` | ±{step} | {share_caught(right, path, None)} | {with_data} |", flush=True)
