# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: NanoHumanEval
family: Code retrieval
description: From what a Python function is meant to do, find its body.
subsets:
  bm25:
    recipe: {engine: bm25s, variant: robertson, k1: 1.5, b: 0.75, tokenizer: regex, normalize: false}
counts: {queries: 158, documents: 158, positive_qrels: 158}
positives_per_query: {mean: 1.0, min: 1, median: 1.0, max: 1, multi_positive_queries: 0}
mean_chars: {query: 291.158228, document: 176.993671}
profiles:
  bm25: {ndcg@10: 0.3405499846, hit@10: 0.5443037975, recall@100: 0.9050632911}
  dense: {ndcg@10: 0.5666155469, hit@10: 0.7974683544, recall@100: 0.9936708861}
  reranking_hybrid: {ndcg@10: 0.57703577, hit@10: 0.7405063291, recall@100: 0.9936708861, safeguard_rows: 1, mean_candidates: 100.006329}
references:
- title: Evaluating Large Language Models Trained on Code
  url: https://arxiv.org/abs/2107.03374
  year: 2021
  paper: true
- title: openai/openai_humaneval
  url: https://huggingface.co/datasets/openai/openai_humaneval
- title: 'Introducing RTEB: A New Standard for Retrieval Evaluation'
  url: https://huggingface.co/blog/rteb
  year: 2025
