"""The dense engine beside `SentenceTransformer.encode`: encoding alone, from cold, and from the cache."""

import shutil
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from harness import (
    NANOSPEC,
    Timing,
    agree,
    argument_parser,
    embedded,
    in_turns,
    lists_in,
    report,
    scifact,
    scratch,
    timed,
    write_group,
    write_task,
)
from plain import MODEL
from sentence_transformers import SentenceTransformer

import nanospec
from nanospec.baselines.models import find_model, load_model
from nanospec.scoring.metrics import score_lists
from nanospec.tables.dataset import load_task_data

DOCUMENTS_OF_MODEL = {MODEL: 400, "intfloat/e5-small-v2": 128, "sentence-transformers/all-mpnet-base-v2": 64}


def stopwatch(work: Callable[[], object], results: list) -> Timing:
    start = time.perf_counter()
    results.append(work())
    return Timing(time.perf_counter() - start, 0, "")


def compare_encoding(name: str, texts: list[str], rounds: int) -> None:
    own = load_model(find_model(name, None, Path()), "SentenceTransformer", "float32", None, False)
    sides, embeddings = (
        [partial(embedded, own, "document", texts, ""), partial(SentenceTransformer(name).encode, texts)],
        [],
    )
    ours, theirs = in_turns(rounds, *(partial(stopwatch, side, embeddings) for side in sides))
    agree(abs(embeddings[0] - embeddings[1]).max() < 1e-5, "the embeddings")
    report(f"encoding, {name}", ours, theirs)


if __name__ == "__main__":
    options = argument_parser(__doc__, rounds=3).parse_args()
    for name, documents in DOCUMENTS_OF_MODEL.items():
        compare_encoding(name, list(scifact(options.shared).corpus.values())[:documents], options.rounds)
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
