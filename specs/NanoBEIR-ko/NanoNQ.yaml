# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: NanoNQ
family: Wikipedia retrieval
description: Search-engine questions from Natural Questions, against Wikipedia passages, in Korean translation.
counts: {queries: 50, documents: 5035, positive_qrels: 57}
positives_per_query: {mean: 1.14, min: 1, median: 1.0, max: 2, multi_positive_queries: 7}
mean_chars: {query: 29.3, document: 274.213307}
profiles:
  bm25: {ndcg@10: 0.4301486293, hit@10: 0.62, recall@100: 0.7894736842}
  dense: {ndcg@10: 0.5805378073, hit@10: 0.84, recall@100: 0.9298245614}
  reranking_hybrid: {ndcg@10: 0.5033230179, hit@10: 0.72, recall@100: 0.9824561404, safeguard_rows: 0, mean_candidates: 100.0}
claims:
- {profile: dense, leads: ndcg@10}
references:
- title: 'Natural Questions: A Benchmark for Question Answering Research'
  url: https://aclanthology.org/Q19-1026/
  year: 2019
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
