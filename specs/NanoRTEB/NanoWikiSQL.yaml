# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: NanoWikiSQL
family: Code retrieval
description: From a question and the table that it is about, find the SQL query that answers it.
subsets:
  bm25:
    recipe: {engine: bm25s, variant: robertson, k1: 1.5, b: 0.75, tokenizer: regex, normalize: false}
counts: {queries: 200, documents: 2022, positive_qrels: 200}
positives_per_query: {mean: 1.0, min: 1, median: 1.0, max: 1, multi_positive_queries: 0}
mean_chars: {query: 1551.465, document: 62.34273}
profiles:
  bm25: {ndcg@10: 0.4897882694, hit@10: 0.73, recall@100: 0.945}
  dense: {ndcg@10: 0.9507346582, hit@10: 0.975, recall@100: 0.975}
  reranking_hybrid: {ndcg@10: 0.7763459564, hit@10: 0.94, recall@100: 1.0, safeguard_rows: 0, mean_candidates: 100.0}
references:
- title: 'Seq2SQL: Generating Structured Queries from Natural Language using Reinforcement Learning'
  url: https://arxiv.org/abs/1709.00103
  year: 2017
  paper: true
- title: Salesforce/wikisql
  url: https://huggingface.co/datasets/Salesforce/wikisql
- title: 'Introducing RTEB: A New Standard for Retrieval Evaluation'
  url: https://huggingface.co/blog/rteb
  year: 2025
