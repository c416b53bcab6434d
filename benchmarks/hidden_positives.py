"""How many hidden positives of NanoSciFact are among the suspects, beside as many unjudged top-ten documents at random.

The first run embeds 5,183 abstracts into your cache, which takes some minutes.
"""

import random
import tempfile
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from harness import agree, argument_parser, scifact, write_group, write_task

import nanospec
from nanospec.pipeline.catalogue import Catalogue
from nanospec.quality.assessment.suspects import find_suspects
from nanospec.tables.dataset import TaskData

TARGET = 3
RECIPES = {
    "bm25": {"engine": "bm25s", "variant": "lucene", "tokenizer": "unicode", "stemmer": "english", "ties": "corpus"},
    "dense": {"engine": "dense", "model": "sentence-transformers/all-MiniLM-L6-v2", "max_length": 128},
}


def hidden_tenth(data: TaskData, seed: int, keep_one: bool) -> set[tuple[str, str]]:
    pairs = sorted((query, document) for query, own in data.positives.items() for document in own)
    random.Random(seed).shuffle(pairs)
    kept = {*dict(pairs).items()} if keep_one else set()
    return {*[pair for pair in pairs if pair not in kept][: round(len(pairs) / 10)]}


def main() -> None:
    arguments = argument_parser(__doc__, rounds=20).parse_args()
    data = scifact(arguments.shared)
    with tempfile.TemporaryDirectory() as folder:
        group = Path(folder, "specs/G")
        write_group(group, "en", {name: {"depth": 100, "recipe": recipe} for name, recipe in RECIPES.items()})
        write_task(group, "t", data, data.corpus)
        agree(nanospec.sync(group).ok, "the task's figures")
        catalogue = Catalogue(group)
        loaded = catalogue.load(catalogue.tasks[0])
        lists = {name: loaded.stored(name).stored.lists for name in RECIPES}

    print("| Each query keeps a positive | Hidden | Suspects | Found | By chance | Ratio | Least ratio |")
    ratios, top_ten = [], {(query, each) for own in lists.values() for query in own for each in own[query][:10]}
    for keep_one in (False, True):
        rounds = []
        for seed in range(arguments.rounds):
            hidden = hidden_tenth(data, seed, keep_one)
            shown = replace(data, judgment_rows=[row for row in data.judgment_rows if row[:2] not in hidden])
            suspects = {(each.query, each.document) for each in find_suspects(loaded.task, shown, lists)}
            unjudged = top_ten - {row[:2] for row in shown.judgment_rows}
            by_chance = len(suspects) * len(hidden & unjudged) / len(unjudged)  # the mean of all such draws
            rounds.append((len(hidden), len(suspects), len(suspects & hidden), by_chance))
        means = [fmean(column) for column in zip(*rounds, strict=True)]
        ratios.append(means[2] / means[3])
        figures = (*means, ratios[-1], min(found / by_chance for *_, found, by_chance in rounds))
        print(f"| {keep_one} | {' | '.join(f'{each:.1f}' for each in figures)} |", flush=True)
    raise SystemExit(min(ratios) < TARGET)


if __name__ == "__main__":
    main()
