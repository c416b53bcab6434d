# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: NanoClimateFEVER
family: Fact checking
description: Claims about the climate, against Wikipedia evidence, in Korean translation.
counts: {queries: 50, documents: 3408, positive_qrels: 148}
positives_per_query: {mean: 2.96, min: 1, median: 3.0, max: 5, multi_positive_queries: 44}
mean_chars: {query: 66.02, document: 779.685446}
profiles:
  bm25: {ndcg@10: 0.2456886143, hit@10: 0.6, recall@100: 0.5945945946}
  dense: {ndcg@10: 0.3002690996, hit@10: 0.62, recall@100: 0.6216216216}
  reranking_hybrid: {ndcg@10: 0.2983479087, hit@10: 0.7, recall@100: 0.6081081081, safeguard_rows: 3, mean_candidates: 100.06}
claims:
- {profile: dense, leads: ndcg@10, over: [bm25]}
references:
- title: CLIMATE-FEVER
  url: https://arxiv.org/abs/2012.00614
  year: 2020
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
