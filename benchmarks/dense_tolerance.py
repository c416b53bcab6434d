"""How far the number format and the batch size move dense and hybrid scores from those of nanospec's float32 run."""

from itertools import product
from pathlib import Path

import torch
from harness import argument_parser
from sentence_transformers import SentenceTransformer

from nanospec.baselines.encoding import encode
from nanospec.baselines.engines.rrf import fuse
from nanospec.scoring.metrics import score_lists
from nanospec.tables.dataset import load_stored_lists, load_task_data

TASKS = [
    "NanoMTEB-Korean/squad_kor_v1",
    "NanoMTEB-Thai/xqu_ad_th",
    "NanoMedical/NanoSciFact",
    "NanoLaw/NanoAILAStatutes",
]
MODELS = [
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "sentence-transformers/all-MiniLM-L6-v2",
    "intfloat/e5-small-v2",
]
SETTINGS = [("float32", 4), ("float32", 32), ("float16", 4), ("bfloat16", 4), ("bfloat16", 32)]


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


def moves(name: str, root: Path, task: str):
    data, bm25 = load_task_data(root, task), load_stored_lists(root, "bm25", task).lists
    prompts = ("query: ", "passage: ") if "e5" in name else ("", "")
    sides = list(zip(("query", "document"), ([*data.queries.values()], [*data.corpus.values()]), prompts, strict=True))
    model = SentenceTransformer(name, model_kwargs={"dtype": torch.float32})
    ours = scores_of(*(encode(model, *side) for side in sides), data, bm25)
    for dtype, size in SETTINGS:
        model = SentenceTransformer(name, model_kwargs={"dtype": getattr(torch, dtype)})
        theirs = scores_of(
            *(model.encode(texts, prompt=prompt, batch_size=size) for _, texts, prompt in sides), data, bm25
        )
        yield (
            f"{dtype}, batches of {size}",
            len(data.queries),
            ours,
            {key: abs(theirs[key] - ours[key]) for key in ours},
        )


if __name__ == "__main__":
    parser = argument_parser(__doc__, rounds=1)
    parser.add_argument("--models", nargs="+", default=MODELS)
    options, greatest = parser.parse_args(), {}
    for name, task in product(options.models, map(Path, TASKS)):
        for setting, queries, ours, moved in moves(name, options.shared / "nano" / task.parent, task.name):
            print(
                Path(name).name,
                task.name,
                f"{ours['dense ndcg@10']:.4f}",
                setting,
                *(f"{each:.4f}" for each in moved.values()),
                flush=True,
            )
            known = greatest.setdefault((setting, queries), moved)
            greatest[setting, queries] = {key: max(known[key], moved[key]) for key in moved}
    print("Greatest moves:", *moved, sep=" | ")
    for (setting, queries), moved in greatest.items():
        print(setting, f"{queries} queries", *(f"{each:.4f}" for each in moved.values()), sep=" | ")
