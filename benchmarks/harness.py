"""What the benchmarks share: their data, and timing of whole processes in turns."""

import argparse
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from nanospec.core.files import write_atomically
from nanospec.spec.yaml.writer import dump_yaml
from nanospec.tables.dataset import TaskData, load_task_data
from nanospec.tables.writer import write_judgments, write_texts

NANOSPEC = [sys.executable, "-m", "nanospec"]
# A child starts with its parent's peak memory, so a small process in between does the measuring.
STOPWATCH = """
import os, sys, time
start = time.perf_counter()
_, ending, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print("", time.perf_counter() - start, usage.ru_maxrss, usage.ru_utime + usage.ru_stime, file=sys.stderr)
sys.exit(os.waitstatus_to_exitcode(ending))
"""
Command = Sequence[str | Path | int]


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float
    output: str
    cpu_seconds: float = 0.0


def argument_parser(description: str | None, rounds: int) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("shared", type=lambda text: Path(text).resolve(), help="the folder with catalogue/ and nano/")
    parser.add_argument("--rounds", type=int, default=rounds, help="turns that each side gets")
    return parser


@contextmanager
def scratch() -> Iterator[Path]:
    """A working folder, with a cache of its own."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ["NANOSPEC_CACHE"] = f"{folder}/cache"
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or both sides would mostly time the compiler
        yield Path(folder)


def timed(*commands: Command, status: int = 0) -> Timing:
    """Run processes one after another: their wall time, their peak memory and the last one's output."""
    seconds, peak, cpu_seconds = 0.0, 0.0, 0.0
    for command in commands:
        done = subprocess.run(
            [sys.executable, "-S", "-c", STOPWATCH, *map(str, command)], capture_output=True, text=True
        )
        if done.returncode != status:
            sys.exit(f"{command} exited {done.returncode}:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
        own_seconds, own_peak, own_cpu = map(float, done.stderr.split()[-3:])
        seconds, peak, cpu_seconds = seconds + own_seconds, max(peak, own_peak), cpu_seconds + own_cpu
    return Timing(seconds, peak / (2**20 if sys.platform == "darwin" else 2**10), done.stdout, cpu_seconds)


def in_turns(rounds: int, *sides: Callable[[], Timing]) -> list[Timing]:
    """Each side's median time and highest memory. Taking turns spreads the machine's moods over all sides."""
    turns = [[side() for side in sides] for _ in range(rounds)]
    return [
        Timing(
            statistics.median(each.seconds for each in own),
            max(each.megabytes for each in own),
            own[-1].output,
            statistics.median(each.cpu_seconds for each in own),
        )
        for own in zip(*turns, strict=True)
    ]


def agree(holds: bool, what: str) -> None:
    if not holds:
        sys.exit(f"the two sides do not agree on {what}")


def report(work: str, ours: Timing, theirs: Timing) -> None:
    ratio = theirs.seconds / ours.seconds
    verdict = f"{ratio:.2f}× faster" if ratio >= 1 else f"{1 / ratio:.2f}× the time"
    print(f"{work}: {ours.seconds:.2f} s beside {theirs.seconds:.2f} s, {verdict}", flush=True)


def grown_corpus(data: TaskData, size: int, seed: int = 0) -> dict[str, str]:
    """A task's corpus, filled up to `size` with documents made of its own sentences, drawn at random."""
    documents = [re.split(r"(?<=\.) ", text) for text in data.corpus.values()]
    sentences, draw = [sentence for document in documents for sentence in document], random.Random(seed)
    made = (" ".join(draw.choices(sentences, k=len(draw.choice(documents)) + 1)) for _ in range(size - len(documents)))
    return data.corpus | {f"made{number}": text for number, text in enumerate(made)}


def scifact(shared: Path) -> TaskData:
    return load_task_data(shared / "nano/NanoMedical", "NanoSciFact")


def checkout(shared: Path, folder: Path) -> Path:
    """HAKARI-Bench's configs, pages and metadata, at their places in its repository."""
    shutil.copytree(shared / "hakari", folder / "checkout", copy_function=shutil.copyfile)
    (folder / "checkout/task_docs").chmod(0o755)
    (folder / "checkout/task_docs/metadata").symlink_to(shared / "catalogue")
    return folder / "checkout"


def write_group(folder: Path, language: str, subsets: dict[str, object]) -> None:
    group = {"spec_version": 2, "name": folder.name, "language": language, "data": {"path": "data"}, "subsets": subsets}
    write_atomically(folder / "group.yaml", dump_yaml(group))


def write_task(folder: Path, name: str, data: TaskData, corpus: dict[str, str], **figures: object) -> None:
    write_texts(folder / f"data/corpus/{name}.parquet", corpus)
    write_texts(folder / f"data/queries/{name}.parquet", data.queries)
    write_judgments(folder / f"data/qrels/{name}.parquet", data.judgments)
    positives = sum(map(len, data.positives.values()))
    counts = {"queries": len(data.queries), "documents": len(corpus), "positive_qrels": positives}
    write_atomically(folder / f"{name}.yaml", dump_yaml({"spec_version": 2, "name": name, "counts": counts} | figures))


def lists_in(run: Path) -> dict[str, list[str]]:
    """A TREC run's documents, in the order of its lines."""
    lists: dict[str, list[str]] = {}
    for query, _, document, *_ in map(str.split, run.read_text("utf-8").splitlines()):
        lists.setdefault(query, []).append(document)
    return lists


def embedded(model: object, side: str, texts: list[str], prompt: str) -> object:
    """A dense model's embeddings as the engine makes them, without its cache."""
    import numpy as np

    from nanospec.baselines.encoding import encode

    by_text = {text: each for batch in encode(model, side, texts, prompt) for text, each in batch.items()}
    return np.concatenate([by_text[text] for text in texts])
