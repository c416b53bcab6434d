# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: web_faq_tha
family: FAQ retrieval
description: Thai questions from the FAQ pages of websites, against the answers given on those pages.
counts: {queries: 200, documents: 10000, positive_qrels: 200}
positives_per_query: {mean: 1.0, min: 1, median: 1.0, max: 1, multi_positive_queries: 0}
mean_chars: {query: 43.885, document: 224.3216}
profiles:
  bm25: {ndcg@10: 0.7606934302, hit@10: 0.85, recall@100: 0.935}
  dense: {ndcg@10: 0.7821762538, hit@10: 0.865, recall@100: 0.935}
  reranking_hybrid: {ndcg@10: 0.7866407352, hit@10: 0.88, recall@100: 0.985, safeguard_rows: 3, mean_candidates: 100.015}
claims:
- {profile: reranking_hybrid, leads: recall@100}
references:
- title: 'WebFAQ: A Multilingual Collection of Natural Q&A Datasets for Dense Retrieval'
  url: https://arxiv.org/abs/2502.20936
  year: 2025
  paper: true
- title: PaDaS-Lab/webfaq
  url: https://huggingface.co/datasets/PaDaS-Lab/webfaq
- title: mteb/WebFAQRetrieval
  url: https://huggingface.co/datasets/mteb/WebFAQRetrieval
