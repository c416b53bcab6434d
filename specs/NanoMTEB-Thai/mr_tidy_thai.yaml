# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: mr_tidy_thai
family: Wikipedia retrieval
description: Mr. TyDi's Thai questions against Thai Wikipedia passages, most with a single positive.
counts: {queries: 200, documents: 10000, positive_qrels: 234}
positives_per_query: {mean: 1.17, min: 1, median: 1.0, max: 3, multi_positive_queries: 32}
mean_chars: {query: 41.59, document: 416.3137}
profiles:
  bm25: {ndcg@10: 0.8502370143, hit@10: 0.925, recall@100: 0.9658119658}
  dense: {ndcg@10: 0.9146566461, hit@10: 0.935, recall@100: 0.952991453}
  reranking_hybrid: {ndcg@10: 0.8914005499, hit@10: 0.965, recall@100: 0.9914529915, safeguard_rows: 2, mean_candidates: 100.01}
claims:
- {profile: dense, leads: ndcg@10}
- {profile: reranking_hybrid, leads: recall@100}
references:
- title: 'Mr. TyDi: A Multi-lingual Benchmark for Dense Retrieval'
  url: https://arxiv.org/abs/2108.08787
  year: 2021
  paper: true
- title: castorini/mr-tydi
  url: https://huggingface.co/datasets/castorini/mr-tydi
- title: mteb/mrtidy
  url: https://huggingface.co/datasets/mteb/mrtidy
