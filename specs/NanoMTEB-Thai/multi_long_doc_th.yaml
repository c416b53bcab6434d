# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: multi_long_doc_th
family: Long-document retrieval
description: >-
  Thai questions against whole documents of {{ mean_chars.document }} characters on average, from
  MultiLongDocRetrieval.
counts: {queries: 200, documents: 10000, positive_qrels: 200}
positives_per_query: {mean: 1.0, min: 1, median: 1.0, max: 1, multi_positive_queries: 0}
mean_chars: {query: 107.79, document: 25993.2696}
profiles:
  bm25: {ndcg@10: 0.3683582149, hit@10: 0.42, recall@100: 0.56}
  dense: {ndcg@10: 0.2125032781, hit@10: 0.295, recall@100: 0.535}
  reranking_hybrid: {ndcg@10: 0.3672026183, hit@10: 0.505, recall@100: 0.645, safeguard_rows: 71, mean_candidates: 100.355}
claims:
- {profile: bm25, leads: ndcg@10, over: [dense]}
- {profile: reranking_hybrid, leads: recall@100}
references:
- title: 'M3-Embedding: Multi-Linguality, Multi-Functionality, Multi-Granularity Text Embeddings Through Self-Knowledge Distillation'
  url: https://arxiv.org/abs/2402.03216
  year: 2024
  paper: true
- title: mteb/MultiLongDocRetrieval
  url: https://huggingface.co/datasets/mteb/MultiLongDocRetrieval
- title: 'MTEB: Massive Text Embedding Benchmark'
  url: https://arxiv.org/abs/2210.07316
  year: 2022
  paper: true
