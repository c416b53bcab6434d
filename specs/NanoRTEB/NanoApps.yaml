# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: NanoApps
family: Code retrieval
description: From the statement of a programming exercise, find a Python program that solves it.
subsets:
  bm25:
    recipe: {engine: bm25s, variant: robertson, k1: 1.5, b: 0.75, tokenizer: regex, normalize: false}
counts: {queries: 200, documents: 8754, positive_qrels: 200}
positives_per_query: {mean: 1.0, min: 1, median: 1.0, max: 1, multi_positive_queries: 0}
mean_chars: {query: 1675.415, document: 573.117089}
profiles:
  bm25: {ndcg@10: 0.0083795882, hit@10: 0.015, recall@100: 0.075}
  dense: {ndcg@10: 0.2527864024, hit@10: 0.35, recall@100: 0.67}
  reranking_hybrid: {ndcg@10: 0.1654971989, hit@10: 0.275, recall@100: 0.54, safeguard_rows: 92, mean_candidates: 100.46}
references:
- title: Measuring Coding Challenge Competence With APPS
  url: https://arxiv.org/abs/2105.09938
  year: 2021
  paper: true
- title: codeparrot/apps
  url: https://huggingface.co/datasets/codeparrot/apps
- title: 'Introducing RTEB: A New Standard for Retrieval Evaluation'
  url: https://huggingface.co/blog/rteb
  year: 2025
