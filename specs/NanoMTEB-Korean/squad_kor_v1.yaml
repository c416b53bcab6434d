# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 1
name: squad_kor_v1
counts: {queries: 200, documents: 960, positive_qrels: 200}
positives_per_query: {mean: 1.0, min: 1, median: 1.0, max: 1, multi_positive_queries: 0}
mean_chars: {query: 35.775, document: 546.195833}
profiles:
  bm25: {ndcg@10: 0.9618395415, hit@10: 0.985, recall@100: 0.995}
  dense: {ndcg@10: 0.9157974005, hit@10: 1.0, recall@100: 1.0}
  reranking_hybrid: {ndcg@10: 0.958510434, hit@10: 0.995, recall@100: 1.0, safeguard_rows: 0, mean_candidates: 100.0}
training:
  original_train_split: available
  evaluation_split: test
  multi_positive_training: single_positive_question_document_focus
references:
- title: 'KorQuAD1.0: Korean QA Dataset for Machine Reading Comprehension'
  url: https://arxiv.org/abs/1909.07005
  year: 2019
  paper: true
- title: yjoonjang/squad_kor_v1
  url: https://huggingface.co/datasets/yjoonjang/squad_kor_v1
  year: 2025
