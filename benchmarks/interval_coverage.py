"""How often the 95% interval on a default cut's card holds the score of all the source's queries.

Each source fits within a cut's limit of documents, so BM25 ranks once for all of its queries, and each seed's cut
picks among those. The first seed also goes through `sync`, whose lock must have the same interval.
"""

import shutil
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from harness import agree, argument_parser, scratch

import nanospec
from nanospec.core.files import write_atomically
from nanospec.pipeline.catalogue import Catalogue
from nanospec.pipeline.outcomes import of_qrels, with_statistics
from nanospec.sources.access import Access
from nanospec.sources.reading import SourceReader
from nanospec.spec.cut import CutOptions
from nanospec.spec.yaml.writer import dump_yaml

TARGET = 0.92


def synced(folder: Path, file: Path, language: str, cut: dict[str, int]) -> Catalogue:
    group = folder / "specs" / language
    write_atomically(group / "group.yaml", dump_yaml({"spec_version": 2, "name": language, "language": language}))
    shutil.copyfile(file, group / "source.json")
    pairs = {"rows": "data[].paragraphs[].qas[]", "query": "question", "document": "context"}
    source = {"files": {"qa": {"path": "source.json"}}, "pairs": pairs, "cut": cut}
    write_atomically(group / "t.yaml", dump_yaml({"spec_version": 2, "name": "t", "source": source}))
    agree(nanospec.sync(group / "t.yaml").ok, "the task's figures")
    return Catalogue(group / "t.yaml")


def intervals_held(folder: Path, file: Path, language: str, seeds: int) -> list[bool]:
    catalogue = synced(folder / "whole", file, language, {"max_queries": 1_000_000})
    whole = catalogue.load(catalogue.tasks[0])
    scores = whole.task.lock.records["bm25"].outcomes.ndcg.split()
    by_query, truth = dict(zip(sorted(whole.data.positives), scores, strict=True)), fmean(map(float, scores))
    (task,) = synced(folder / "cut", file, language, {"seed": 0}).tasks
    record, found = task.lock.records["bm25"], []
    for seed in range(seeds):
        source = task.spec.source.model_copy(update={"cut": CutOptions(seed=seed)})
        data = SourceReader(source, "t", task.group.folder, Access(), task.document.locate).read().data
        agree([*data.corpus] == [*whole.data.corpus], "the corpus")
        ndcg = " ".join(by_query[query] for query in sorted(data.positives))
        outcomes = record.outcomes.but(ndcg=ndcg, interval=None, **of_qrels(data))
        lock = with_statistics(replace(task, lock=task.lock.with_subset("bm25", record=record.but(outcomes=outcomes))))
        found.append(lock.records["bm25"].outcomes.interval)
    agree(found[0] == record.outcomes.interval, "the first seed's interval")
    held, width = [low <= truth <= high for low, high in found], fmean(high - low for low, high in found)
    print(f"| {file.name} | {len(by_query):,} | {truth:.4f} | {width:.3f} | {fmean(held):.0%} |", flush=True)
    return held


def main() -> None:
    arguments = argument_parser(__doc__, rounds=100).parse_args()
    sources = {file: file.suffixes[0][1:] for file in sorted(arguments.shared.glob("native/xquad/xquad.*.json"))}
    sources[arguments.shared / "sources/KorQuAD_v1.0_dev.json"] = "ko"
    print("| Source | Queries | nDCG@10 | Mean width | Held |\n|---|--:|--:|--:|--:|")
    with scratch() as folder:
        held = [each for source in sources.items() for each in intervals_held(folder, *source, arguments.rounds)]
    print(f"{sum(held):,} of {len(held):,} intervals hold the source's score: {fmean(held):.1%}")
    raise SystemExit(fmean(held) < TARGET)


if __name__ == "__main__":
    main()
