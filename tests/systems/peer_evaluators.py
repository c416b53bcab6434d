"""nDCG@10 on NanoAILAStatutes from sentence-transformers' own evaluators. As a script, at the models' full length."""

import sys
from pathlib import Path

import pyarrow.parquet as pq

RETRIEVER = "intfloat/e5-small-v2"
RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"


def _tables(root):
    def rows(table):
        return pq.read_table(root / "NanoLaw" / table / "NanoAILAStatutes.parquet").to_pylist()

    corpus, queries = ({row["_id"]: row["text"] for row in rows(table)} for table in ("corpus", "queries"))
    positives = {query: set() for query in queries}
    for row in rows("qrels"):
        positives[row["query-id"]].add(row["corpus-id"])
    return corpus, queries, positives, {row["query-id"]: row["corpus-ids"] for row in rows("bm25")}


def retrieval_ndcg(root, max_length=None):
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.evaluation import InformationRetrievalEvaluator

    corpus, queries, positives, _ = _tables(root)
    model = SentenceTransformer(RETRIEVER)
    model.max_seq_length = max_length or model.max_seq_length
    evaluator = InformationRetrievalEvaluator(
        queries, corpus, positives, query_prompt="query: ", corpus_prompt="passage: ", write_csv=False
    )
    return evaluator(model)["cosine_ndcg@10"]


def reranking_ndcg(root, depth, max_length=None):
    from sentence_transformers import CrossEncoder
    from sentence_transformers.cross_encoder.evaluation import CrossEncoderRerankingEvaluator

    corpus, queries, positives, lists = _tables(root)
    samples = [
        {
            "query": text,
            "positive": [corpus[document] for document in sorted(positives[query])],
            "documents": [corpus[document] for document in lists[query][:depth]],
        }
        for query, text in queries.items()
    ]
    evaluator = CrossEncoderRerankingEvaluator(samples, always_rerank_positives=False, batch_size=32, write_csv=False)
    return evaluator(CrossEncoder(RERANKER, max_length=max_length))["ndcg@10"]


if __name__ == "__main__":
    print("retriever", retrieval_ndcg(Path(sys.argv[1])), flush=True)
    print("reranker", reranking_ndcg(Path(sys.argv[1]), int(sys.argv[2])))
