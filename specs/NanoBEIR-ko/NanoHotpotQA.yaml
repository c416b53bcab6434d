# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 1
name: NanoHotpotQA
counts: {queries: 50, documents: 5090, positive_qrels: 100}
positives_per_query: {mean: 2.0, min: 2, median: 2.0, max: 2, multi_positive_queries: 50}
mean_chars: {query: 49.5, document: 197.131238}
profiles:
  bm25: {ndcg@10: 0.596571652, hit@10: 0.88, recall@100: 0.87}
  dense: {ndcg@10: 0.6269393581, hit@10: 0.84, recall@100: 0.84}
  reranking_hybrid: {ndcg@10: 0.6316393417, hit@10: 0.92, recall@100: 0.93, safeguard_rows: 2, mean_candidates: 100.04}
references:
- title: 'HotpotQA: A Dataset for Diverse, Explainable Multi-hop Question Answering'
  url: https://arxiv.org/abs/1809.09600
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
