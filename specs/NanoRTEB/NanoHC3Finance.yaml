# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: NanoHC3Finance
family: Financial question answering
description: Short questions on personal finance, each with one written answer to find.
counts: {queries: 200, documents: 415, positive_qrels: 200}
positives_per_query: {mean: 1.0, min: 1, median: 1.0, max: 1, multi_positive_queries: 0}
mean_chars: {query: 61.405, document: 991.298795}
profiles:
  bm25: {ndcg@10: 0.307900683, hit@10: 0.475, recall@100: 0.78}
  dense: {ndcg@10: 0.4654379487, hit@10: 0.665, recall@100: 0.915}
  reranking_hybrid: {ndcg@10: 0.4177466253, hit@10: 0.595, recall@100: 0.935, safeguard_rows: 13, mean_candidates: 100.065}
references:
- title: How Close is ChatGPT to Human Experts? Comparison Corpus, Evaluation, and Detection
  url: https://arxiv.org/abs/2301.07597
  year: 2023
  paper: true
- title: Hello-SimpleAI/HC3
  url: https://huggingface.co/datasets/Hello-SimpleAI/HC3
- title: 'Introducing RTEB: A New Standard for Retrieval Evaluation'
  url: https://huggingface.co/blog/rteb
  year: 2025
