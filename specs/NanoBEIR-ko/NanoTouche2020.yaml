# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: NanoTouche2020
family: Argument retrieval
description: Questions on contested issues, against arguments from debate sites, in Korean translation.
counts: {queries: 49, documents: 5745, positive_qrels: 932}
positives_per_query: {mean: 19.020408, min: 6, median: 19.0, max: 32, multi_positive_queries: 49}
mean_chars: {query: 21.734694, document: 1032.836379}
profiles:
  bm25: {ndcg@10: 0.5033253787, hit@10: 0.9795918367, recall@100: 0.7371244635}
  dense: {ndcg@10: 0.4564374648, hit@10: 0.8775510204, recall@100: 0.7188841202}
  reranking_hybrid: {ndcg@10: 0.5012611873, hit@10: 0.9795918367, recall@100: 0.7618025751, safeguard_rows: 0, mean_candidates: 100.0}
claims:
- {profile: bm25, leads: ndcg@10, over: [dense]}
references:
- title: 'Overview of Touché 2020: Argument Retrieval'
  url: https://doi.org/10.1007/978-3-030-58219-7_26
  year: 2020
  paper: true
- title: Touche20-Argument-Retrieval-for-Controversial-Questions
  url: https://doi.org/10.5281/zenodo.6862281
  year: 2022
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
