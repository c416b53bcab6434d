"""Runs the pyserini.sh of TREC exports with stock Pyserini, and holds each result to the declared lists and nDCG@10."""

import argparse
import os
import re
import subprocess
from dataclasses import replace
from pathlib import Path

from harness import agree, lists_in, scratch, write_group, write_task
from pyserini_bm25 import STOCK_RELEASE, install_stock

import nanospec
from nanospec.baselines.java import java_home
from nanospec.spec.loader import load_specs
from nanospec.tables.dataset import TaskData, load_task_data

SAMPLE = Path(__file__).resolve().parent.parent / "specs/NanoSample"


def with_awkward_ids(data: TaskData) -> TaskData:
    """Query ids that read as numbers, among others that do not; each query is also a document. The grades differ."""
    ids = {query: f"{at:03}" if at % 3 else f"q {at}" for at, query in enumerate(data.queries)}
    queries = [row._replace(id=ids[row.id]) for row in data.query_rows]
    judgments = [
        row._replace(query_id=ids[row.query_id], grade=row.grade * (1 + row.row % 3)) for row in data.judgment_rows
    ]
    return replace(data, query_rows=queries, document_rows=data.document_rows + queries, judgment_rows=judgments)


def write_other_tasks(group: Path, shared: Path) -> None:
    science = load_task_data(SAMPLE / "data", "en_science")
    awkward, korean = with_awkward_ids(science), load_task_data(shared / "nano/NanoMTEB-Korean", "squad_kor_v1")
    tokens = {"bm25": {"recipe": {"engine": "pyserini", "tokenizer": "unicode", "stemmer": "english", "k1": 1.2}}}
    write_group(group, "en", {"bm25": {"depth": 20, "recipe": {"engine": "pyserini"}}})
    write_task(group, "awkward", awkward, awkward.corpus, exclude_self_matches=True)
    write_task(group, "korean", korean, korean.corpus, language="ko")
    write_task(group, "tokens", science, science.corpus, subsets=tokens)
    agree(nanospec.sync(group).ok, "the tasks")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=lambda text: Path(text).resolve(), help="the folder with nano/")
    parser.add_argument("--stock-python", type=Path, help=f"a Python with {STOCK_RELEASE}; by default uv installs one")
    options = parser.parse_args()
    os.environ["JAVA_HOME"] = str(java_home())
    with scratch() as folder:
        python = (options.stock_python or install_stock(folder / "stock")).absolute()
        # The scripts call `python`, which must not fall through to another release further down the PATH.
        release = [python.with_name("python"), "-c", "import importlib.metadata as m; print(m.version('pyserini'))"]
        agree(f"pyserini=={subprocess.check_output(release, text=True).strip()}" == STOCK_RELEASE, "the release")
        path = os.pathsep.join(map(str, (python.parent, java_home() / "bin", os.environ["PATH"])))
        write_other_tasks(folder / "specs/G", options.shared)
        for task in (task for group in (SAMPLE, folder / "specs/G") for task in load_specs(group).tasks):
            agree(nanospec.export(task.document.path, to="trec", out=folder).ok, task.id)
            export = folder / task.id
            script = ["sh", export / "pyserini.sh"]
            done = subprocess.run(script, env=os.environ | {"PATH": path}, capture_output=True, text=True)
            figures, declared = re.findall(r"ndcg_cut_10\s+all\s+(\S+)", done.stdout), task.scores("bm25")["ndcg@10"]
            print(f"{task.id}: {declared} declared, beside {figures or done.stderr[-2000:]}", flush=True)
            agree(figures == [str(declared)], "nDCG@10")
            agree(lists_in(export / "pyserini/bm25/ranks.run") == lists_in(export / "runs/bm25.run"), "the lists")
