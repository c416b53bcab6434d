# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: belebele_tha_thai_tha_thai
family: Reading comprehension
description: >-
  Belebele reading questions in Thai, against Thai passages; the monolingual control for the two cross-lingual tasks.
counts: {queries: 200, documents: 488, positive_qrels: 200}
positives_per_query: {mean: 1.0, min: 1, median: 1.0, max: 1, multi_positive_queries: 0}
mean_chars: {query: 57.67, document: 456.165984}
profiles:
  bm25: {ndcg@10: 0.9297297726, hit@10: 0.985, recall@100: 0.995}
  dense: {ndcg@10: 0.9286677008, hit@10: 0.965, recall@100: 0.98}
  reranking_hybrid: {ndcg@10: 0.9615275573, hit@10: 0.98, recall@100: 0.995, safeguard_rows: 1, mean_candidates: 100.005}
claims:
- {profile: reranking_hybrid, leads: ndcg@10}
references:
- title: 'The Belebele Benchmark: a Parallel Reading Comprehension Dataset in 122 Language Variants'
  url: https://arxiv.org/abs/2308.16884
  year: 2023
  paper: true
- title: facebookresearch/belebele
  url: https://github.com/facebookresearch/belebele
  year: 2023
- title: mteb/belebele
  url: https://huggingface.co/datasets/mteb/belebele
