# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: lawir_ko
family: Legal retrieval
description: Korean queries that name a law and a provision, against the articles of Korean statutes.
counts: {queries: 200, documents: 3562, positive_qrels: 200}
positives_per_query: {mean: 1.0, min: 1, median: 1.0, max: 1, multi_positive_queries: 0}
mean_chars: {query: 50.62, document: 387.78776}
profiles:
  bm25: {ndcg@10: 0.5231729437, hit@10: 0.71, recall@100: 0.92}
  dense: {ndcg@10: 0.6533854503, hit@10: 0.82, recall@100: 0.97}
  reranking_hybrid: {ndcg@10: 0.6491401096, hit@10: 0.82, recall@100: 0.975, safeguard_rows: 5, mean_candidates: 100.025}
claims:
- {profile: dense, leads: ndcg@10}
- {profile: reranking_hybrid, leads: recall@100}
training:
  original_train_split: available
  evaluation_split: test
  multi_positive_training: single_positive_question_document_focus
  leakage_note: >-
    Remove the evaluation rows of lawgov_ir-ko from training data, and the statute articles that they point to.
  useful_data:
  - Rows of lawgov_ir-ko that this task does not use
  - Queries paired with Korean statute articles, including pairs made from law and article titles
  - Neighbouring articles of the same law, as hard negatives
references:
- title: on-and-on/lawgov_ir-ko
  url: https://huggingface.co/datasets/on-and-on/lawgov_ir-ko
  year: 2026
- title: 'MTEB: Massive Text Embedding Benchmark'
  url: https://arxiv.org/abs/2210.07316
  year: 2023
  doi: 10.48550/arXiv.2210.07316
  paper: true
- title: Korea Law Information Center
  url: https://www.law.go.kr/LSW/main.html
  year: 2026
