# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 1
name: NanoArguAna
counts: {queries: 50, documents: 3635, positive_qrels: 50}
positives_per_query: {mean: 1.0, min: 1, median: 1.0, max: 1, multi_positive_queries: 0}
mean_chars: {query: 619.4, document: 519.636314}
profiles:
  bm25: {ndcg@10: 0.3661247099, hit@10: 0.66, recall@100: 0.9}
  dense: {ndcg@10: 0.4082136768, hit@10: 0.68, recall@100: 0.94}
  reranking_hybrid: {ndcg@10: 0.4217399525, hit@10: 0.78, recall@100: 0.96, safeguard_rows: 2, mean_candidates: 100.04}
references:
- title: Argument Mining for Understanding Peer Reviews
  url: https://aclanthology.org/P18-1023/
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
