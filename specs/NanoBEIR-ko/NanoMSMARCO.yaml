# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: NanoMSMARCO
family: Web search
description: Web search questions from MS MARCO, against short web passages, in Korean translation.
counts: {queries: 50, documents: 5043, positive_qrels: 50}
positives_per_query: {mean: 1.0, min: 1, median: 1.0, max: 1, multi_positive_queries: 0}
mean_chars: {query: 19.12, document: 169.245092}
profiles:
  bm25: {ndcg@10: 0.3319666333, hit@10: 0.54, recall@100: 0.88}
  dense: {ndcg@10: 0.4164429478, hit@10: 0.62, recall@100: 0.96}
  reranking_hybrid: {ndcg@10: 0.4370850944, hit@10: 0.6, recall@100: 0.96, safeguard_rows: 2, mean_candidates: 100.04}
claims:
- {profile: reranking_hybrid, leads: ndcg@10}
references:
- title: 'MS MARCO: A Human Generated Machine Reading Comprehension Dataset'
  url: https://arxiv.org/abs/1611.09268
  year: 2016
  paper: true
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
