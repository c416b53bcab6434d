# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: miracl_ko
family: Wikipedia retrieval
description: MIRACL's Korean fact questions against Korean Wikipedia passages; a question can have several positives.
counts: {queries: 200, documents: 10000, positive_qrels: 508}
positives_per_query: {mean: 2.54, min: 1, median: 2.0, max: 12, multi_positive_queries: 103}
mean_chars: {query: 21.71, document: 193.2391}
profiles:
  bm25: {ndcg@10: 0.5069456507, hit@10: 0.805, recall@100: 0.9606299213}
  dense: {ndcg@10: 0.6997423906, hit@10: 0.915, recall@100: 0.9291338583}
  reranking_hybrid: {ndcg@10: 0.7120510249, hit@10: 0.955, recall@100: 0.9901574803, safeguard_rows: 3, mean_candidates: 100.015}
claims:
- {profile: reranking_hybrid, leads: ndcg@10}
- {profile: reranking_hybrid, leads: recall@100}
training:
  original_train_split: available
  evaluation_split: dev
  multi_positive_training: multi_positive_objective
  leakage_note: >-
    The task is cut from MIRACL's Korean dev split. Train on no dev or test query, nor on their labels and positives.
  useful_data:
  - The Korean train splits of MIRACL and Mr. TyDi, less any overlap with this task
  - Other Korean questions paired with Wikipedia passages
  - Korean passages on the positive's topic, as hard negatives
references:
- title: 'MIRACL: A Multilingual Retrieval Dataset Covering 18 Diverse Languages'
  url: https://arxiv.org/abs/2210.09984
  year: 2023
  doi: 10.1162/tacl_a_00595
  paper: true
- title: MIRACL project page
  url: http://miracl.ai/
  year: 2023
- title: mteb/MIRACLRetrieval
  url: https://huggingface.co/datasets/mteb/MIRACLRetrieval
  year: 2025
