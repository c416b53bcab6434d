# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: NanoDS1000
family: Code retrieval
description: Questions about Python's data-science libraries, each to be paired with the code that goes with it.
subsets:
  bm25:
    recipe: {engine: bm25s, variant: robertson, k1: 1.5, b: 0.75, tokenizer: regex, normalize: false}
counts: {queries: 200, documents: 997, positive_qrels: 200}
positives_per_query: {mean: 1.0, min: 1, median: 1.0, max: 1, multi_positive_queries: 0}
mean_chars: {query: 1154.15, document: 687.847543}
profiles:
  bm25: {ndcg@10: 0.4423874538, hit@10: 0.62, recall@100: 0.875}
  dense: {ndcg@10: 0.6834992845, hit@10: 0.87, recall@100: 0.955}
  reranking_hybrid: {ndcg@10: 0.6052723879, hit@10: 0.845, recall@100: 0.97, safeguard_rows: 6, mean_candidates: 100.03}
references:
- title: 'DS-1000: A Natural and Reliable Benchmark for Data Science Code Generation'
  url: https://arxiv.org/abs/2211.11501
  year: 2022
  paper: true
- title: xlangai/DS-1000
  url: https://huggingface.co/datasets/xlangai/DS-1000
- title: 'Introducing RTEB: A New Standard for Retrieval Evaluation'
  url: https://huggingface.co/blog/rteb
  year: 2025
