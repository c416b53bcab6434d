"""How far the number format and the batch size move dense and hybrid scores from those of nanospec's float32 run."""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import torch
from harness import argument_parser, embedded
from sentence_transformers import SentenceTransformer

from nanospec.baselines.engines.rrf import fuse
from nanospec.scoring.metrics import score_lists
from nanospec.tables.dataset import TaskData, load_stored_lists, load_task_data

ENGLISH = ["NanoLaw/NanoAILAStatutes", "NanoMedical/NanoSciFact"]
TASKS_OF_MODEL = {
    "intfloat/e5-small-v2": ENGLISH,
    "sentence-transformers/all-MiniLM-L6-v2": ENGLISH,
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": [
        ENGLISH[0],
        "NanoMTEB-Thai/xqu_ad_th",
        "NanoMTEB-Korean/squad_kor_v1",
    ],
}
SETTINGS = [("float32", 4), ("bfloat16", 4), ("bfloat16", 32)]


def scores_of(queries, documents, data, bm25) -> dict[str, float]:
    unit = [torch.nn.functional.normalize(torch.as_tensor(each).float()) for each in (queries, documents)]
    order, ids = (unit[0] @ unit[1].T).argsort(descending=True, stable=True)[:, :500].tolist(), list(data.corpus)
    dense = {query: [ids[at] for at in own] for query, own in zip(data.queries, order, strict=True)}
    hybrid = {query: fuse([bm25[query], own], 100) for query, own in dense.items()}
    return {
        f"{name} {metric}": score
        for name, lists in (("dense", dense), ("hybrid", hybrid))
        for metric, score in score_lists(lists, data.positives).scores("pooled").items()
    }


def shortened(data: TaskData, documents: int) -> TaskData:
    relevant = set().union(*data.positives.values())
    kept = {row.id for row in sorted(data.document_rows, key=lambda row: row.id not in relevant)[:documents]}
    return replace(data, document_rows=[row for row in data.document_rows if row.id in kept])


def moves(name: str, task: Path, options: argparse.Namespace) -> Iterator[list[object]]:
    def loaded(dtype: str) -> SentenceTransformer:
        model = SentenceTransformer(name, model_kwargs={"dtype": getattr(torch, dtype)})
        model.max_seq_length = min(model.max_seq_length, options.tokens)
        return model

    root = options.shared / "nano" / task.parent
    data, stored = (
        shortened(load_task_data(root, task.name), options.documents),
        load_stored_lists(root, "bm25", task.name),
    )
    bm25 = {query: [each for each in ids if each in data.corpus] for query, ids in stored.lists.items()}
    prompts = ("query: ", "passage: ") if "e5" in name else ("", "")
    sides = list(zip(("query", "document"), ([*data.queries.values()], [*data.corpus.values()]), prompts, strict=True))
    ours = scores_of(*(embedded(loaded("float32"), *side) for side in sides), data, bm25)
    for dtype, size in SETTINGS:
        model = loaded(dtype)
        theirs = scores_of(
            *(model.encode(texts, prompt=prompt, batch_size=size) for _, texts, prompt in sides), data, bm25
        )
        yield [len(data.queries), dtype, size, *(f"{theirs[key] - ours[key]:+.4f}" for key in ours)]


if __name__ == "__main__":
    parser = argument_parser(__doc__, rounds=1)
    parser.add_argument("--documents", type=int, default=10_000, help="keep the positives, and others up to this many")
    parser.add_argument("--tokens", type=int, default=512, help="keep this many of each text")
    options = parser.parse_args()
    print("model, task, queries, format, batch size; then nDCG@10, hit@10 and recall@100 of dense, and of the hybrid")
    for name, tasks in TASKS_OF_MODEL.items():
        for task in map(Path, tasks):
            for row in moves(name, task, options):
                print(Path(name).name, task.name, *row, flush=True)
