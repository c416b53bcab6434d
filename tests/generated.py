"""Random tasks, with their figures worked out here from the definitions, apart from the code under test."""

import math
import statistics
from dataclasses import dataclass
from decimal import Decimal

from hypothesis import strategies as st
from support import write, write_jsonl

from nanospec.spec.yaml.writer import dump_yaml


def naive_scores(lists, positives, recall):
    def gain(ranks):
        return sum(1 / math.log2(rank + 1) for rank in ranks)

    ndcg, hit, found, ceiling = [], [], [], []
    for query, relevant in positives.items():
        ranks = [rank for rank, document in enumerate(lists.get(query, []), 1) if document in relevant]
        ideal = gain(range(1, min(len(relevant), 10) + 1))
        ndcg.append(gain(rank for rank in ranks if rank <= 10) / ideal)
        ceiling.append(gain(range(1, min(len(ranks), 10) + 1)) / ideal)
        hit.append(any(rank <= 10 for rank in ranks))
        found.append(sum(rank <= 100 for rank in ranks))
    sizes = [len(relevant) for relevant in positives.values()]
    per_query = statistics.fmean(count / size for count, size in zip(found, sizes, strict=True))
    return {
        "ndcg@10": statistics.fmean(ndcg),
        "hit@10": statistics.fmean(hit),
        "recall@100": sum(found) / sum(sizes) if recall == "pooled" else per_query,
        "ceiling_ndcg@10": statistics.fmean(ceiling),
    }


@dataclass
class Generated:
    corpus: dict
    queries: dict
    positives: dict
    lists: dict
    subset: dict
    recall: str
    decimals: int
    exclude_self: bool

    def figures(self):
        def written(value, floor):
            return Decimal(f"{value:.{max(floor, self.decimals)}f}")

        depth, sizes = self.subset["depth"], [len(relevant) for relevant in self.positives.values()]
        scores = naive_scores({query: ids[:depth] for query, ids in self.lists.items()}, self.positives, self.recall)
        lengths = [len(ids) for ids in self.lists.values()]
        return {
            "counts": {"queries": len(self.queries), "documents": len(self.corpus), "positive_qrels": sum(sizes)},
            "positives_per_query": {
                "mean": written(statistics.fmean(sizes), 2),
                "min": min(sizes),
                "median": written(statistics.median(sizes), 2),
                "max": max(sizes),
                "multi_positive_queries": sum(size > 1 for size in sizes),
            },
            "mean_chars": {
                key: written(statistics.fmean(len(text.strip()) for text in texts.values()), 2)
                for key, texts in (("query", self.queries), ("document", self.corpus))
            },
            "profiles": {
                "s": {metric: written(score, 4) for metric, score in scores.items()}
                | {"safeguard_rows": sum(length > depth for length in lengths)}
                | {"mean_candidates": written(statistics.fmean(lengths), 2)}
            },
        }

    def write_specs(self, folder, figures):
        group = {"spec_version": 2, "name": "G", "language": "en", "data": {"path": "data"}, "recall": self.recall}
        group |= {"exclude_self_matches": self.exclude_self, "subsets": {"s": self.subset}}
        write(folder / "G/group.yaml", dump_yaml(group))
        write(folder / "G/t.yaml", dump_yaml({"spec_version": 2, "name": "t"} | figures))

    def write_data(self, folder):
        for table, texts in (("corpus", self.corpus), ("queries", self.queries)):
            write_jsonl(folder / f"G/data/{table}/t.jsonl", [{"_id": key, "text": text} for key, text in texts.items()])
        pairs = [(query, document) for query, relevant in self.positives.items() for document in relevant]
        write_jsonl(folder / "G/data/qrels/t.jsonl", [{"query-id": query, "corpus-id": doc} for query, doc in pairs])
        rows = [{"query-id": query, "corpus-ids": ids} for query, ids in self.lists.items()]
        write_jsonl(folder / "G/data/s/t.jsonl", rows)


@st.composite
def generated_tasks(draw):
    random = draw(st.randoms(use_true_random=True))
    ids = [str(number) for number in range(random.choice([2, 3, 9, 10, 11, 40, 99, 100, 101, 160]))]
    depth = random.choice([1, 2, 9, 10, 11, 50, 100, 101, 120, 500])
    subset = {"depth": depth, "safeguard": random.random() < 0.6, "short_lists": random.random() < 0.25}
    exclude_self = random.random() < 0.2
    most = random.choice([1, 1, 2, 3, 12, 150])
    fewest, skill = random.choice([1, 1, min(2, most), most]), random.choice([-1, -0.2, 0, 0.3, 1])
    queries = {str(number): f"q{number} " + "ก" * random.randrange(9) for number in range(random.randint(1, 14))}
    positives, lists = {}, {}
    for query in queries:
        offered = [document for document in ids if not (exclude_self and document == query)]
        relevant = positives[query] = random.sample(offered, min(len(offered), random.randint(fewest, most)))
        ranked = sorted(offered, key=lambda document: random.random() - skill * (document in relevant))[:depth]
        if subset["short_lists"] and random.random() < 0.5:
            ranked = ranked[: random.randrange(len(ranked))]
        missed = subset["safeguard"] and len(ranked) == depth and not set(ranked) & set(relevant)
        lists[query] = ranked + relevant[:1] * missed
    corpus = {document: f" d{document} " + "😀" * random.randrange(30) for document in ids}
    recall, decimals = random.choice(["pooled", "per_query"]), random.choice([2, 4, 6, 10, 15])
    return Generated(corpus, queries, positives, lists, subset, recall, decimals, exclude_self)
