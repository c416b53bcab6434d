"""The cut from a source of a million documents, beside only reading them."""

import json
import random
import sys
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from harness import NANOSPEC, agree, argument_parser, in_turns, report, scifact, scratch, timed

from nanospec.core.files import write_atomically

ONLY_READ = {
    "jsonl": "print(sum(1 for line in open(sys.argv[1], encoding='utf-8') if json.loads(line)['text']))",
    "parquet": "import pyarrow.parquet as pq\n"
    "print(sum(1 for batch in pq.ParquetFile(sys.argv[1]).iter_batches() for row in batch.to_pylist() if row['text']))",
}
GROUP = "spec_version: 2\nname: G\nlanguage: en\nsubsets: {unbuilt: {}}\n"
SOURCES = {
    "tables": """
  files: {{docs: {{path: ../../corpus.{0}}}, asked: {{path: ../../asked.jsonl}}}}
  queries: {{from: asked, id: id, text: text}}
  corpus: {{from: docs, id: _id, text: text}}
  qrels: {{from: asked, query: id, document: positive}}
""",
    "pairs": """
  files: {{docs: {{path: ../../corpus.{0}}}}}
  pairs: {{query: _id, document: text}}
""",
}


def write_corpus(folder: Path, sentences: list[str], size: int) -> None:
    draw = random.Random(0)
    schema = pa.schema({"_id": pa.string(), "text": pa.string()})
    with (folder / "corpus.jsonl").open("w") as lines, pq.ParquetWriter(folder / "corpus.parquet", schema) as table:
        for start in range(0, size, 50_000):
            rows = [
                {"_id": f"d{number}", "text": ". ".join(draw.choices(sentences, k=3))}
                for number in range(start, min(size, start + 50_000))
            ]
            lines.writelines(json.dumps(row) + "\n" for row in rows)
            table.write_table(pa.Table.from_pylist(rows, schema))
    asked = ({"id": f"q{n}", "text": f"query {n}", "positive": f"d{draw.randrange(size)}"} for n in range(1000))
    write_atomically(folder / "asked.jsonl", "".join(json.dumps(row) + "\n" for row in asked))


if __name__ == "__main__":
    parser = argument_parser(__doc__, rounds=3)
    parser.add_argument("--documents", type=int, default=1_000_000)
    options = parser.parse_args()
    with scratch() as folder:
        texts = scifact(options.shared).corpus.values()
        write_corpus(folder, [sentence for text in texts for sentence in text.split(". ")], options.documents)
        write_atomically(folder / "specs/G/group.yaml", GROUP)
        for mapping, extension in ((mapping, extension) for mapping in SOURCES for extension in ONLY_READ):
            spec = "spec_version: 2\nname: t\nsource:" + SOURCES[mapping].format(extension)
            write_atomically(folder / "specs/G/t.yaml", spec)
            reading = [
                sys.executable,
                "-c",
                f"import json, sys\n{ONLY_READ[extension]}",
                folder / f"corpus.{extension}",
            ]
            building = [*NANOSPEC, "build", folder / "specs", "--format", "json"]
            ours, theirs = in_turns(options.rounds, partial(timed, building), partial(timed, reading))
            (built,) = json.loads(ours.output)["built"]
            left_out = sum(count for reason, count in built["dropped"].items() if "documents" in reason)
            agree(abs(left_out + 10_000 - int(theirs.output)) < 100, "the number of documents")
            report(f"{mapping} from {extension}, {ours.megabytes:.0f} MB", ours, theirs)
