# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: belebele_tha_thai_eng_latn
language: en
document_language: th
family: Cross-lingual retrieval
description: Belebele reading questions in English, against passages in Thai.
subsets:
  bm25:
    recipe: {engine: bm25s, variant: robertson, k1: 1.5, b: 0.75, tokenizer: english, normalize: false}
counts: {queries: 200, documents: 488, positive_qrels: 200}
positives_per_query: {mean: 1.0, min: 1, median: 1.0, max: 1, multi_positive_queries: 0}
mean_chars: {query: 81.305, document: 456.165984}
profiles:
  bm25: {ndcg@10: 0.0943957982, hit@10: 0.105, recall@100: 0.285}
  dense: {ndcg@10: 0.8045538219, hit@10: 0.865, recall@100: 0.985}
  reranking_hybrid: {ndcg@10: 0.2741353669, hit@10: 0.315, recall@100: 0.985, safeguard_rows: 3, mean_candidates: 100.015}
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
