"""`verify --subset bm25` on a large task; and its exact Lucene beside Anserini's own indexer and searcher."""

import json
import shutil
import sys

from harness import (
    NANOSPEC,
    Timing,
    agree,
    argument_parser,
    grown_corpus,
    in_turns,
    report,
    scifact,
    scratch,
    timed,
    write_group,
    write_task,
)

from nanospec.tables.dataset import TaskData

BM25S = {"engine": "bm25s", "tokenizer": "english", "normalize": False}
# One check alone, in a process of its own, with the tokens already in the cache.
ONE_RUN = """
import sys
from nanospec.pipeline.catalogue import Catalogue
catalogue = Catalogue(sys.argv[1])
loaded = catalogue.load(catalogue.tasks[0])
print(len(loaded.runner.build(loaded.task.subsets[sys.argv[2]], engine=sys.argv[3]).lists))
"""


def with_more_queries(data: TaskData, times: int) -> TaskData:
    """Each copy of a query has a further word of the corpus."""
    words = iter(" ".join(data.corpus.values()).split())
    queries = [
        row._replace(id=f"{row.id}-{copy}", text=f"{row.text} {next(words)}")
        for copy in range(times)
        for row in data.query_rows
    ]
    qrels = [row._replace(query_id=f"{row.query_id}-{copy}") for copy in range(times) for row in data.judgment_rows]
    return TaskData(data.root, data.files, data.document_rows, queries, qrels)


if __name__ == "__main__":
    options = argument_parser(__doc__, rounds=3).parse_args()
    data = scifact(options.shared)
    with scratch() as folder:
        usual, large = folder / "usual/G", folder / "large/G"
        rounded = {"engine": "pyserini", "tokenizer": "english", "k1": 1.5, "b": 0.75, "normalize": False}
        write_group(
            usual, "en", {"bm25": {"depth": 500, "recipe": BM25S}, "rounded": {"depth": 500, "recipe": rounded}}
        )
        write_task(usual, "t", data, grown_corpus(data, 10_000))

        def one_run(subset: str, engine: str) -> Timing:
            shutil.rmtree(folder / "cache/runs", ignore_errors=True)
            return timed([sys.executable, "-c", ONE_RUN, usual, subset, engine])

        one_run("bm25", "bm25s")
        ours, theirs = in_turns(
            options.rounds, lambda: one_run("bm25", "lucene_crosscheck"), lambda: one_run("rounded", "pyserini")
        )
        agree(ours.output == theirs.output, "the number of lists")
        report("the pyserini check, 10,000 documents", ours, theirs)

        write_group(large, "en", {"bm25": {"depth": 500, "recipe": BM25S}})
        write_task(large, "t", with_more_queries(data, 10), grown_corpus(data, 100_000))
        timed([*NANOSPEC, "sync", large])
        shutil.rmtree(folder / "cache")
        ran = timed([*NANOSPEC, "verify", large, "--subset", "bm25", "--strict", "--format", "json"])
        bases = [result["basis"] for result in json.loads(ran.output)["results"]]
        print(f"verify, 2,000 queries and 100,000 documents: {ran.seconds:.0f} s, {ran.megabytes:.0f} MB, {bases}")
