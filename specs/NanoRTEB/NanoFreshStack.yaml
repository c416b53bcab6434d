# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: NanoFreshStack
family: Technical retrieval
description: Developers' long questions about recent software, against pieces of its documentation and source.
counts: {queries: 200, documents: 3770, positive_qrels: 1522}
positives_per_query: {mean: 7.61, min: 1, median: 7.0, max: 21, multi_positive_queries: 189}
mean_chars: {query: 1660.21, document: 4983.031034}
profiles:
  bm25: {ndcg@10: 0.2768006176, hit@10: 0.685, recall@100: 0.6195795007}
  dense: {ndcg@10: 0.3395859279, hit@10: 0.775, recall@100: 0.7522996058}
  reranking_hybrid: {ndcg@10: 0.3482207828, hit@10: 0.76, recall@100: 0.7674113009, safeguard_rows: 4, mean_candidates: 100.02}
references:
- title: 'FreshStack: Building Realistic Benchmarks for Evaluating Retrieval on Technical Documents'
  url: https://arxiv.org/abs/2504.13128
  year: 2025
  paper: true
- title: FreshStack project site
  url: https://fresh-stack.github.io/
  year: 2025
- title: mteb/FreshStackRetrieval
  url: https://huggingface.co/datasets/mteb/FreshStackRetrieval
- title: 'Introducing RTEB: A New Standard for Retrieval Evaluation'
  url: https://huggingface.co/blog/rteb
  year: 2025
