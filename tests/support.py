"""What many tests share: the real data, a small group to break, and the command line."""

import contextlib
import io
import json
import os
import re
import subprocess
import sys
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pytest

from nanospec.cli import main
from nanospec.core.errors import InputError
from nanospec.pipeline.catalogue import Catalogue
from nanospec.sources.access import Access
from nanospec.sources.reading import SourceReader
from nanospec.spec.lock import with_checksum, without_checksum

REPO = Path(__file__).resolve().parent.parent
SAMPLE = REPO / "specs" / "NanoSample"
SHARED = REPO.parent / "shared" / "data"
MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the real data in ../shared/data is absent")


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def without_progress(errors):
    """Standard error without the lines that any command prints on a slow enough machine."""
    return re.sub(r"(?m)^\[\d+:\d\d\] .*\n", "", errors)


def cli(*arguments):
    """Run the command line in this process."""
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err), pytest.raises(SystemExit) as ending:
        main([str(argument) for argument in arguments])
    return Ran(ending.value.code, out.getvalue(), err.getvalue())


def command(*arguments):
    """The command line as a process of its own would be started."""
    return [sys.executable, "-m", "nanospec", *map(str, arguments)]


def spawn(*arguments, **options):
    done = subprocess.run(command(*arguments), capture_output=True, text=True, timeout=600, check=False, **options)
    return Ran(done.returncode, done.stdout, done.stderr)


def full_after(size):
    """For `preexec_fn`: writes past this many bytes fail, as on a disk that fills up."""
    import resource

    def limit():
        os.environ["PYTHONDONTWRITEBYTECODE"] = "1"  # Python would keep a cut .pyc, and fail on it ever after
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    return limit


def wait_until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def write_jsonl(path, rows):
    return write(path, "".join(json.dumps(row) + "\n" for row in rows))


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    return write(path, text.replace(old, new, 1))


@contextlib.contextmanager
def lock_values(spec):
    """The values of a task's lock, to be changed. They are written back with a right checksum."""
    path = spec.with_suffix(".lock")
    yield (values := without_checksum(path.read_bytes()))
    write(path, with_checksum(values))


def rules_of(report):
    return [finding.rule for finding in report.findings]


class Tiny:
    """A right group, `G`, with one task, `t`, written as by hand. Tests change one thing in it."""

    def __init__(self, folder):
        self.specs = folder / "specs"
        self.data = self.specs / "G" / "data"
        self.group = write(
            self.specs / "G" / "group.yaml",
            """\
spec_version: 2
name: G
language: en
data: {path: data}
subsets:
  bm25:
    depth: 3
    recipe: {engine: bm25s, ties: corpus, variant: lucene, tokenizer: unicode}
""",
        )
        self.task = write(
            self.specs / "G" / "t.yaml",
            """\
spec_version: 2
name: t
counts: {queries: 2, documents: 4, positive_qrels: 3}
positives_per_query: {mean: 1.5, min: 1, median: 1.5, max: 2, multi_positive_queries: 1}
mean_chars: {query: 6.5, document: 10.5}
profiles:
  bm25: {ndcg@10: 0.8066, hit@10: 1.0000, recall@100: 0.6667}
""",
        )
        self.texts("corpus", ("d1", "red apples"), ("d2", "green pears"), ("d3", "blue plums"), ("d4", "ripe quince"))
        self.texts("queries", ("q1", "apples"), ("q2", "a pears"))
        self.qrels(("q1", "d1", 1), ("q2", "d2", 1), ("q2", "d4", 1))
        self.lists("bm25", ("q1", ["d1", "d2", "d3"]), ("q2", ["d2", "d1", "d3"]))

    def texts(self, table, *rows):
        return write_jsonl(self.data / table / "t.jsonl", [{"_id": key, "text": text} for key, text in rows])

    def qrels(self, *rows):
        rows = [{"query-id": query, "corpus-id": document, "score": grade} for query, document, grade in rows]
        return write_jsonl(self.data / "qrels" / "t.jsonl", rows)

    def lists(self, table, *rows):
        return write_jsonl(
            self.data / table / "t.jsonl", [{"query-id": query, "corpus-ids": ids} for query, ids in rows]
        )

    def append(self, path, text):
        return write(path, path.read_text(encoding="utf-8") + text)


class Declared:
    """A repository with the group `G`, whose task `t` has a source. Its texts are model-written."""

    PAIRS = "question,answer\nwhy do bees dance,Bees dance near flowers.\nhow long does honey keep,Honey keeps.\n"

    def __init__(self, folder, group="data: {path: data}\n"):
        self.folder, self.specs = folder, folder / "specs"
        self.data, self.task = self.specs / "G" / "data", self.specs / "G" / "t.yaml"
        self.group = write(self.specs / "G" / "group.yaml", f"spec_version: 2\nname: G\nlanguage: en\n{group}")
        self.raw("faq.csv", self.PAIRS)
        self.source("files: {faq: {path: ../../faq.csv}}", "pairs: {query: question, document: answer}")

    def raw(self, name, content):
        write(path := self.folder / name, "").write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def source(self, *lines):
        write(self.task, "spec_version: 2\nname: t\nsource:\n" + "".join(f"  {line}\n" for line in lines))

    def paste(self, printed):
        """The block that a refusal printed."""
        write(self.task, "spec_version: 2\nname: t\n" + re.search(r"^source:\n(  .*\n)+", printed, re.MULTILINE)[0])

    def read(self, **access):
        """What the source gives, with nothing written."""
        catalogue = Catalogue(self.task, skeletons=True).usable()
        (task,) = catalogue.tasks
        locate = partial(task.document.locate, "source")
        return SourceReader(task.spec.source, "t", task.group.folder, Access(**access), locate).read()

    def refusal(self, **access):
        with pytest.raises(InputError) as raised:
            self.read(**access)
        return raised.value.findings[-1]

    def loaded(self):
        catalogue = Catalogue(self.task)
        return catalogue.load(catalogue.tasks[0])


def labelled(data):
    """A task's positives, by text."""
    return {data.queries[query]: {data.corpus[each] for each in own} for query, own in data.positives.items()}


def commit(folder):
    """Commit all that a folder holds, and return the commit."""

    def git(*arguments):
        identity = "-c", "user.name=nanospec", "-c", "user.email=tests@example.org", "-c", "commit.gpgsign=false"
        return subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, capture_output=True, text=True)

    git("init", "-q")
    git("add", "-A")
    git("commit", "-q", "--allow-empty", "-m", "A change")
    return git("rev-parse", "HEAD").stdout.strip()
