"""A pooled cut from a million documents beside reading and tokenizing them, and its rebuild beside an unpooled cut.

It compares processor time.
"""

import json
import random
import shutil
import sys
from pathlib import Path

from harness import NANOSPEC, Timing, agree, argument_parser, in_turns, scifact, scratch, timed

from nanospec.core.files import write_atomically
from nanospec.tables.dataset import TaskData

READ_AND_TOKENIZE = """
import json, sys
from nanospec.baselines.tokenizers import tokenize
texts = [json.loads(line)["text"] for line in open(sys.argv[1], encoding="utf-8")]
print(sum(1 for tokens in tokenize(texts, "unicode", sys.argv[2] or None, True)))
"""
GROUP = """spec_version: {}
name: G
language: en
subsets:
  bm25:
    recipe: {{engine: bm25s, variant: lucene, tokenizer: unicode, padded: false, ties: corpus{}}}
"""
SOURCES = {
    "tables": """
  files: {docs: {path: ../../corpus.jsonl}, asked: {path: ../../asked.jsonl}}
  queries: {from: asked, id: id, text: text}
  corpus: {from: docs, id: _id, text: text}
  qrels: {from: asked, query: id, document: positive}
""",
    "pairs": """
  files: {pairs: {path: ../../pairs.jsonl}}
  pairs: {query: question, document: text}
""",
}


def write_sources(folder: Path, data: TaskData, size: int) -> dict[str, int]:
    """A document is three of SciFact's sentences. Queries are its claims, or in pairs eight of the text's words.

    Gives each shape's number of documents. In pairs, equal texts are one.
    """
    distinct = set()
    draw, sentences = random.Random(0), [sentence for text in data.corpus.values() for sentence in text.split(". ")]
    with (folder / "corpus.jsonl").open("w") as corpus, (folder / "pairs.jsonl").open("w") as pairs:
        for number in range(size):
            text = ". ".join(draw.choices(sentences, k=3))
            distinct.add(hash(text.strip()))
            print(json.dumps({"_id": f"d{number}", "text": text}), file=corpus)
            print(json.dumps({"question": " ".join(draw.choices(text.split(), k=8)), "text": text}), file=pairs)
    asked = ({"id": key, "text": text, "positive": f"d{draw.randrange(size)}"} for key, text in data.queries.items())
    write_atomically(folder / "asked.jsonl", "".join(json.dumps(row) + "\n" for row in asked))
    return {"tables": size, "pairs": len(distinct)}


def report(work: str, ours: Timing, theirs: Timing) -> None:
    times = f"{ours.cpu_seconds:.1f} s beside {theirs.cpu_seconds:.1f} s, {ours.cpu_seconds / theirs.cpu_seconds:.2f}×"
    print(f"{work}: {times}, {ours.megabytes:.0f} MB", flush=True)


def measure(folder: Path, shape: str, documents: int, stemmer: str, rounds: int, release: list[str] | None) -> None:
    def build(program: list[str], version: int | None) -> Timing:
        """With an empty cache, and with a `version`, from a new spec."""
        specs = folder / ("specs" if program is NANOSPEC else "release")
        for made in (folder / "cache", *[specs] * bool(version)):
            shutil.rmtree(made, ignore_errors=True)
        if version:
            write_atomically(specs / "G/group.yaml", GROUP.format(version, stemmer and f", stemmer: {stemmer}"))
            write_atomically(specs / "G/t.yaml", f"spec_version: {version}\nname: t\nsource:{SOURCES[shape]}")
        return timed([*program, "build", specs])

    plain = [sys.executable, "-c", READ_AND_TOKENIZE, folder / "corpus.jsonl", stemmer]
    ours, theirs = in_turns(rounds, lambda: build(NANOSPEC, 2), lambda: timed(plain))
    lock = (folder / "specs/G/t.lock").read_text()
    agree(json.loads(lock)["whole_source"]["documents"] == documents, "the number of documents")
    report(f"{shape}, a pooled cut beside reading and tokenizing", ours, theirs)
    if release:  # a rebuild fails unless it gives the lock's hashes
        rebuilt, unpooled = in_turns(rounds, lambda: build(NANOSPEC, None), lambda: build(release, 1))
        report(f"{shape}, a rebuild beside the release's cut", rebuilt, unpooled)
        agree(lock == (folder / "specs/G/t.lock").read_text(), "the lock")


if __name__ == "__main__":
    parser = argument_parser(__doc__, rounds=1)
    parser.add_argument("--documents", type=int, default=1_000_000)
    parser.add_argument("--stemmer", default="english", help="empty for none")
    parser.add_argument("--shape", action="append", choices=SOURCES, help="by default, both")
    parser.add_argument("--release", help="the `nanospec` program of release 0.1, which cut in the source's order")
    options = parser.parse_args()
    with scratch() as folder:
        sizes = write_sources(folder, scifact(options.shared), options.documents)
        for shape in options.shape or SOURCES:
            measure(folder, shape, sizes[shape], options.stemmer, options.rounds, options.release and [options.release])
