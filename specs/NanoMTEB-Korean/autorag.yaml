# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: autorag
family: RAG chunk retrieval
description: Korean questions against chunks of public reports on finance, government, law, medicine and commerce.
subsets:
  dense:
    recipe: {engine: dense, model: microsoft/harrier-oss-v1-270m, query_prompt_name: web_search_query, tolerance: 0.02, document_prompt: "", similarity: cosine}
counts: {queries: 114, documents: 720, positive_qrels: 114}
positives_per_query: {mean: 1.0, min: 1, median: 1.0, max: 1, multi_positive_queries: 0}
mean_chars: {query: 69.614035, document: 823.602778}
profiles:
  bm25: {ndcg@10: 0.905315696, hit@10: 0.9912280702, recall@100: 1.0}
  dense: {ndcg@10: 0.7744616364, hit@10: 0.9210526316, recall@100: 0.9561403509}
  reranking_hybrid: {ndcg@10: 0.8529929439, hit@10: 0.9736842105, recall@100: 1.0, safeguard_rows: 0, mean_candidates: 100.0}
claims:
- {profile: bm25, leads: ndcg@10}
training:
  original_train_split: unknown
  evaluation_split: test
  multi_positive_training: single_positive_question_document_focus
  leakage_note: >-
    Keep the markers_bm evaluation questions, with their answers, labels and gold chunks, out of training data.
  useful_data:
  - Questions paired with chunks of other Korean public reports and PDFs
  - Korean retrieval pairs from the five domains of the corpus
  - Other chunks of a positive's report, or of its domain, as hard negatives
references:
- title: 'AutoRAG: Automated Framework for optimization of Retrieval Augmented Generation Pipeline'
  url: https://arxiv.org/abs/2410.20878
  year: 2024
  doi: 10.48550/arXiv.2410.20878
  paper: true
- title: AutoRAG GitHub repository
  url: https://github.com/Marker-Inc-Korea/AutoRAG
  year: 2024
- title: yjoonjang/markers_bm
  url: https://huggingface.co/datasets/yjoonjang/markers_bm
  year: 2025
