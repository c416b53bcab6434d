# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: NanoFinQA
family: Financial question answering
description: Find the page of a company's report, text and table, that holds the numbers for a question.
counts: {queries: 200, documents: 380, positive_qrels: 200}
positives_per_query: {mean: 1.0, min: 1, median: 1.0, max: 1, multi_positive_queries: 0}
mean_chars: {query: 101.455, document: 3918.536842}
profiles:
  bm25: {ndcg@10: 0.7329630509, hit@10: 0.925, recall@100: 1.0}
  dense: {ndcg@10: 0.605067481, hit@10: 0.76, recall@100: 0.97}
  reranking_hybrid: {ndcg@10: 0.7309332167, hit@10: 0.89, recall@100: 1.0, safeguard_rows: 0, mean_candidates: 100.0}
references:
- title: 'FinQA: A Dataset of Numerical Reasoning over Financial Data'
  url: https://aclanthology.org/2021.emnlp-main.300/
  year: 2021
  paper: true
- title: ibm/finqa
  url: https://huggingface.co/datasets/ibm/finqa
- title: 'Introducing RTEB: A New Standard for Retrieval Evaluation'
  url: https://huggingface.co/blog/rteb
  year: 2025
