"""Pyserini BM25 on 10,000 documents, 200 queries and top 500, beside Pyserini's stock index and search commands."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from harness import (
    NANOSPEC,
    Command,
    agree,
    argument_parser,
    grown_corpus,
    in_turns,
    lists_in,
    report,
    scifact,
    scratch,
    timed,
    write_group,
    write_task,
)

import nanospec
from nanospec.baselines.java import java_home
from nanospec.core.files import write_atomically
from nanospec.scoring.metrics import score_lists

STOCK_RELEASE = "pyserini==2.3.0"  # later ones call the network when imported
TASKS = [f"t{number}" for number in range(10)]


def install_stock(folder: Path) -> Path:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Pyserini imports ONNX Runtime
    subprocess.run(["uv", "venv", "--quiet", "--no-config", "--python", sys.executable, folder], check=True)
    subprocess.run(["uv", "pip", "install", "--quiet", "--no-config", "--python", folder, STOCK_RELEASE], check=True)
    return folder / "bin/python"


def stock_commands(python: Path, folder: Path) -> list[Command]:
    shutil.rmtree(folder / "index", ignore_errors=True)
    common = ["--index", folder / "index", "--threads", os.cpu_count() or 1]
    index = [
        "--collection",
        "JsonCollection",
        "--input",
        folder / "corpus",
        "--generator",
        "DefaultLuceneDocumentGenerator",
    ]
    search = [
        "--topics",
        folder / "topics.tsv",
        "--output",
        folder / "run",
        "--bm25",
        "--hits",
        500,
        "--batch-size",
        200,
    ]
    return [
        [python, "-m", "pyserini.index.lucene", *common, *index],
        [python, "-m", "pyserini.search.lucene", *common, *search],
    ]


if __name__ == "__main__":
    parser = argument_parser(__doc__, rounds=3)
    parser.add_argument("--stock-python", type=Path, help=f"a Python with {STOCK_RELEASE}; by default uv installs one")
    options = parser.parse_args()
    os.environ["JAVA_HOME"] = str(java_home())
    os.environ["PATH"] = f"{java_home() / 'bin'}{os.pathsep}{os.environ['PATH']}"
    data = scifact(options.shared)
    with scratch() as folder:
        python = options.stock_python or install_stock(folder / "stock")
        group = folder / "specs/G"
        write_group(group, "en", {"bm25": {"depth": 500, "recipe": {"engine": "pyserini", "normalize": False}}})
        for seed, task in enumerate(TASKS):
            corpus = grown_corpus(data, 10_000, seed)
            write_task(group, task, data, corpus, profiles={"bm25": {}})
            rows = (json.dumps({"id": key, "contents": text}) + "\n" for key, text in corpus.items())
            write_atomically(folder / task / "corpus/documents.jsonl", "".join(rows))
            write_atomically(
                folder / task / "topics.tsv", "".join(f"{key}\t{text}\n" for key, text in data.queries.items())
            )
        nanospec.generate(group)
        timed(*stock_commands(python, folder / "t0"))  # so that neither side pays for compiling its modules

        config = folder / "docs_out/G/configs/t0.bm25.yaml"
        ours, theirs = in_turns(
            options.rounds,
            lambda: timed([*NANOSPEC, "run", config, "--no-cache", "--out", folder]),
            lambda: timed(*stock_commands(python, folder / "t0")),
        )
        agree(lists_in(folder / "t0.bm25.run") == lists_in(folder / "t0/run"), "the lists")
        report("one task, from cold", ours, theirs)

        theirs = timed(*(command for task in TASKS for command in stock_commands(python, folder / task)))
        for seed, task in enumerate(TASKS):
            scores = score_lists(lists_in(folder / task / "run"), data.positives).scores("pooled")
            write_task(group, task, data, grown_corpus(data, 10_000, seed), profiles={"bm25": scores})
        ours = timed([*NANOSPEC, "verify", group, "--no-cache", "--format", "json"])
        agree(json.loads(ours.output)["summary"]["passed"] == len(TASKS), "the scores")
        report("ten tasks", ours, theirs)
