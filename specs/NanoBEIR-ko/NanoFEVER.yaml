# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: NanoFEVER
family: Fact checking
description: Factual claims, against the Wikipedia text that supports or refutes them, in Korean translation.
counts: {queries: 50, documents: 4996, positive_qrels: 57}
positives_per_query: {mean: 1.14, min: 1, median: 1.0, max: 3, multi_positive_queries: 6}
mean_chars: {query: 26.38, document: 648.146918}
profiles:
  bm25: {ndcg@10: 0.572263186, hit@10: 0.74, recall@100: 0.9122807018}
  dense: {ndcg@10: 0.7334659719, hit@10: 0.94, recall@100: 0.9649122807}
  reranking_hybrid: {ndcg@10: 0.7001497023, hit@10: 0.9, recall@100: 0.9824561404, safeguard_rows: 0, mean_candidates: 100.0}
claims:
- {profile: dense, leads: ndcg@10}
references:
- title: 'FEVER: a Large-scale Dataset for Fact Extraction and VERification'
  url: https://arxiv.org/abs/1803.05355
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
