"""What the embedding cache and six variants cost `evaluate` on NanoSciFact, and the memory of a large `compare`."""

import json
import random
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
from harness import NANOSPEC, Timing, agree, argument_parser, in_turns, scifact, scratch, timed, write_group, write_task

from nanospec.baselines.embedding_store import EmbeddingStore
from nanospec.tables.dataset import TaskData

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
VARIANTS = ["dim=128", "int8", "binary", "int8,rescore", "binary,rescore", "dim=128,binary,rescore"]
BATCH = 4  # the fewest that a batch holds at 256 tokens
SYSTEMS, QUERIES, DEPTH = 30, 2000, 100


def stored(cache: Path) -> int:
    def count(file: Path) -> int:
        with closing(sqlite3.connect(file, timeout=60)) as store:
            tables = store.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
            return store.execute("SELECT count(*) FROM embeddings").fetchone()[0] if tables else 0

    return sum(map(count, cache.glob("embeddings/*.sqlite")))


def storing(folder: Path, texts: list[str]) -> None:
    """The store's own work in a cold run, which whole runs vary too much to show."""
    embeddings = np.random.default_rng(0).random((len(texts), 1, 384), np.float32)
    store, start = EmbeddingStore(folder / "alone.sqlite", print), time.perf_counter()
    store.read(texts)
    parts = (slice(at, at + BATCH) for at in range(0, len(texts), BATCH))
    list(store.storing(dict(zip(texts[part], embeddings[part], strict=True)) for part in parts))
    print(f"storing alone, {BATCH} texts at a time: {time.perf_counter() - start:.2f} s", flush=True)


def embedding(folder: Path, data: TaskData, tokens: int, rounds: int) -> None:
    group, cache = folder / "specs/G", folder / "cache"
    write_group(group, "en", {})
    write_task(group, "t", data, data.corpus)
    command = [*NANOSPEC, "evaluate", group, "--model", MODEL, "--max-length", tokens, "--format", "json"]

    def from_cold(*options: str) -> Timing:
        shutil.rmtree(cache, ignore_errors=True)
        return timed([*command, *options])

    six = [f"--variant={each}" for each in VARIANTS]
    without, varied, plain = in_turns(rounds, lambda: from_cold("--no-cache"), lambda: from_cold(*six), from_cold)
    scores = [json.loads(each.output)["results"][0]["scores"] for each in (without, varied, plain)]
    agree(scores[0] == scores[1] == scores[2], "the plain model's scores")
    for work, ours, theirs in (("with the cache", plain, without), ("with six variants", varied, plain)):
        ratio = ours.cpu_seconds / theirs.cpu_seconds
        print(f"{work}: {ours.cpu_seconds:.1f} s of CPU beside {theirs.cpu_seconds:.1f} s, {ratio:.2f}×", flush=True)

    whole, (first, text) = stored(cache), next(iter(data.corpus.items()))
    write_task(group, "t", data, data.corpus | {first: f"Edited. {text}"})
    timed(command)
    print(f"after one document is edited: {stored(cache) - whole} more embedded", flush=True)

    shutil.rmtree(cache)
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
        while run.poll() is None and stored(cache) < whole / 2:
            time.sleep(0.5)
        run.kill()
    kept, resumed = stored(cache), timed(command)
    agree(stored(cache) == whole, "the number of embeddings")
    print(f"killed with {kept:,} of {whole:,} embedded; the rest took {resumed.cpu_seconds:.1f} s of CPU", flush=True)


def comparing(folder: Path, data: TaskData) -> None:
    group, draw, ids = folder / "specs/Many", random.Random(0), list(data.corpus)
    positives = {f"q{number}": draw.choice(ids) for number in range(QUERIES)}
    rows = [
        data.judgment_rows[0]._replace(query_id=query, document_id=document) for query, document in positives.items()
    ]
    write_group(group, "en", {})
    queries = [data.query_rows[0]._replace(id=query, text=f"Query {query}") for query in positives]
    write_task(group, "t", replace(data, query_rows=queries, judgment_rows=rows), data.corpus)
    for system in range(SYSTEMS):
        with (folder / f"{system}.run").open("w") as run:
            for query, positive in positives.items():
                listed = draw.sample(ids, DEPTH)
                listed[draw.randrange(20)] = listed[0] if positive in listed else positive
                run.writelines(
                    f"{query} Q0 {each} {rank} {-rank} s\n" for rank, each in enumerate(dict.fromkeys(listed), 1)
                )
    done = timed([*NANOSPEC, "compare", group, *(f"--system={each}={folder}/{each}.run" for each in range(SYSTEMS))])
    print(f"compare, {SYSTEMS} systems: {done.megabytes:.0f} MB at its peak, {done.cpu_seconds:.0f} s of CPU")


if __name__ == "__main__":
    parser = argument_parser(__doc__, rounds=3)
    parser.add_argument("--tokens", type=int, default=256, help="the model's length limit")
    options = parser.parse_args()
    with scratch() as folder:
        comparing(folder, scifact(options.shared))
        storing(folder, list(scifact(options.shared).corpus.values()))
        embedding(folder, scifact(options.shared), options.tokens, options.rounds)
