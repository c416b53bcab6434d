# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: NanoSCIDOCS
family: Citation prediction
description: Titles of scientific papers, against the abstracts of papers that they cite, in Korean translation.
counts: {queries: 50, documents: 2210, positive_qrels: 244}
positives_per_query: {mean: 4.88, min: 3, median: 5.0, max: 5, multi_positive_queries: 50}
mean_chars: {query: 32.08, document: 452.833937}
profiles:
  bm25: {ndcg@10: 0.26725951, hit@10: 0.74, recall@100: 0.606557377}
  dense: {ndcg@10: 0.330995521, hit@10: 0.86, recall@100: 0.643442623}
  reranking_hybrid: {ndcg@10: 0.338003064, hit@10: 0.88, recall@100: 0.643442623, safeguard_rows: 1, mean_candidates: 100.02}
claims:
- {profile: dense, leads: ndcg@10, over: [bm25]}
waivers:
- rule: empty-text
  reason: The published corpus keeps its empty documents, and one of them is a positive.
references:
- title: 'SPECTER: Document-level Representation Learning using Citation-informed Transformers'
  url: https://arxiv.org/abs/2004.07180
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
