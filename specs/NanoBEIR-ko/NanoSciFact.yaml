# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: NanoSciFact
family: Fact checking
description: Scientific claims, against the abstracts that support or refute them, in Korean translation.
counts: {queries: 50, documents: 2919, positive_qrels: 56}
positives_per_query: {mean: 1.12, min: 1, median: 1.0, max: 4, multi_positive_queries: 4}
mean_chars: {query: 46.28, document: 723.550188}
profiles:
  bm25: {ndcg@10: 0.6835492735, hit@10: 0.86, recall@100: 0.9285714286}
  dense: {ndcg@10: 0.6206562357, hit@10: 0.78, recall@100: 0.8571428571}
  reranking_hybrid: {ndcg@10: 0.6837911634, hit@10: 0.84, recall@100: 0.9107142857, safeguard_rows: 5, mean_candidates: 100.1}
claims:
- {profile: bm25, leads: ndcg@10, over: [dense]}
references:
- title: 'Fact or Fiction: Verifying Scientific Claims'
  url: https://arxiv.org/abs/2004.14974
  year: 2020
  paper: true
- title: SciFact repository
  url: https://github.com/allenai/scifact
- title: 'BEIR: A Heterogeneous Benchmark for Zero-shot Evaluation of Information Retrieval Models'
  url: https://arxiv.org/abs/2104.08663
  year: 2021
  paper: true
- title: 'MMTEB: Massive Multilingual Text Embedding Benchmark'
  url: https://arxiv.org/abs/2502.13595
  year: 2025
  paper: true
- title: 'NanoBEIR: Smaller BEIR dataset subsets'
  url: https://huggingface.co/collections/zeta-alpha-ai/nanobeir
  year: 2024
