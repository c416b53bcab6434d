# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: NanoMBPP
family: Code retrieval
description: A one-line request for a small Python function, against the solutions of all such requests.
licence: CC BY 4.0
source:
  files:
    problems:
      url: https://raw.githubusercontent.com/deepseek-ai/DeepSeek-Coder/2f9fd85927c669dae3c0fbb2d607274023af243e/Evaluation/MBPP/data/mbpp.jsonl
      sha256: ccf64ceae9c5403bf50a044cb6d505bfd2a2963ee58338ba268fd65beab92a9f
  pairs: {query: text, document: code}
  cut: {order: positives_first, select: first, fill: first, repeated_queries: drop, negatives: drop}
  credit: "MBPP, by Austin et al. 2021 (CC BY 4.0). The file is a third party's copy, in DeepSeek-Coder's repository."
subsets:
  bm25:
    recipe: {engine: bm25s, variant: robertson, k1: 1.5, b: 0.75, tokenizer: regex, normalize: false}
counts: {queries: 200, documents: 972, positive_qrels: 200}
positives_per_query: {mean: 1.0, min: 1, median: 1.0, max: 1, multi_positive_queries: 0}
mean_chars: {query: 78.4, document: 180.803498}
profiles:
  bm25: {ndcg@10: 0.087544128, hit@10: 0.15, recall@100: 0.37}
  dense: {ndcg@10: 0.7599414498, hit@10: 0.885, recall@100: 0.94}
  reranking_hybrid: {ndcg@10: 0.2304906232, hit@10: 0.35, recall@100: 0.96, safeguard_rows: 8, mean_candidates: 100.04}
examples:
- {query_id: q5c12ab73b096bdd1, document_id: d1022c9153aa31ba4}
- {query_id: q5b2b5697e7994c1a, document_id: d46818fba65259f13}
- {query_id: q823fabc0cd439e4a, document_id: de55bcd132e469b1b}
references:
- title: Program Synthesis with Large Language Models
  url: https://arxiv.org/abs/2108.07732
  year: 2021
  paper: true
- title: google-research-datasets/mbpp
  url: https://huggingface.co/datasets/google-research-datasets/mbpp
- title: 'Introducing RTEB: A New Standard for Retrieval Evaluation'
  url: https://huggingface.co/blog/rteb
  year: 2025
