# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: belebele_eng_latn_tha_thai
document_language: en
family: Cross-lingual retrieval
description: Belebele reading questions in Thai, against passages in English.
counts: {queries: 200, documents: 488, positive_qrels: 200}
positives_per_query: {mean: 1.0, min: 1, median: 1.0, max: 1, multi_positive_queries: 0}
mean_chars: {query: 57.67, document: 475.510246}
profiles:
  bm25: {ndcg@10: 0.089055597, hit@10: 0.105, recall@100: 0.355}
  dense: {ndcg@10: 0.848315108, hit@10: 0.915, recall@100: 0.98}
  reranking_hybrid: {ndcg@10: 0.2919345287, hit@10: 0.35, recall@100: 0.975, safeguard_rows: 5, mean_candidates: 100.025}
claims:
- {profile: dense, leads: ndcg@10}
references:
- title: 'The Belebele Benchmark: a Parallel Reading Comprehension Dataset in 122 Language Variants'
  url: https://arxiv.org/abs/2308.16884
  year: 2023
  paper: true
- title: facebookresearch/belebele
  url: https://github.com/facebookresearch/belebele
  year: 2023
- title: mteb/belebele
  url: https://huggingface.co/datasets/mteb/belebele
