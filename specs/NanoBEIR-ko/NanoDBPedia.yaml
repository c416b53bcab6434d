# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: NanoDBPedia
family: Entity retrieval
description: >-
  Short entity searches against DBpedia abstracts, in Korean translation, with many positives for most queries.
counts: {queries: 50, documents: 6045, positive_qrels: 1158}
positives_per_query: {mean: 23.16, min: 1, median: 18.0, max: 81, multi_positive_queries: 48}
mean_chars: {query: 16.8, document: 187.589247}
profiles:
  bm25: {ndcg@10: 0.5321686594, hit@10: 0.94, recall@100: 0.6519861831}
  dense: {ndcg@10: 0.5928200695, hit@10: 0.96, recall@100: 0.6813471503}
  reranking_hybrid: {ndcg@10: 0.5787206228, hit@10: 0.96, recall@100: 0.6839378238, safeguard_rows: 0, mean_candidates: 100.0}
claims:
- {profile: dense, leads: ndcg@10}
references:
- title: DBpedia-Entity V2
  url: https://doi.org/10.1145/3077136.3080751
  year: 2017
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
