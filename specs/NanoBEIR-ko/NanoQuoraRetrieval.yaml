# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: NanoQuoraRetrieval
family: Duplicate questions
description: Quora questions, against other questions that ask the same thing, in Korean translation.
counts: {queries: 50, documents: 5046, positive_qrels: 70}
positives_per_query: {mean: 1.4, min: 1, median: 1.0, max: 6, multi_positive_queries: 10}
mean_chars: {query: 28.7, document: 32.80975}
profiles:
  bm25: {ndcg@10: 0.70624414, hit@10: 0.88, recall@100: 0.9714285714}
  dense: {ndcg@10: 0.8133493213, hit@10: 0.9, recall@100: 0.9714285714}
  reranking_hybrid: {ndcg@10: 0.7632128728, hit@10: 0.9, recall@100: 1.0, safeguard_rows: 0, mean_candidates: 100.0}
claims:
- {profile: dense, leads: ndcg@10}
references:
- title: Quora Question Pairs
  url: https://kaggle.com/competitions/quora-question-pairs
  year: 2017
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
