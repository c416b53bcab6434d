# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: NanoFiQA2018
family: Financial question answering
description: Questions about money and investing, against answers from forums, in Korean translation.
counts: {queries: 50, documents: 4598, positive_qrels: 123}
positives_per_query: {mean: 2.46, min: 1, median: 2.0, max: 15, multi_positive_queries: 28}
mean_chars: {query: 29.58, document: 490.337538}
profiles:
  bm25: {ndcg@10: 0.3414783639, hit@10: 0.6, recall@100: 0.5609756098}
  dense: {ndcg@10: 0.3713133404, hit@10: 0.68, recall@100: 0.7154471545}
  reranking_hybrid: {ndcg@10: 0.4290789277, hit@10: 0.7, recall@100: 0.7235772358, safeguard_rows: 7, mean_candidates: 100.14}
claims:
- {profile: reranking_hybrid, leads: ndcg@10}
references:
- title: FiQA 2018
  url: https://doi.org/10.1145/3184558.3192301
  year: 2018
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
