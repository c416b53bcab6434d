# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: de
language: de
family: Reading comprehension
description: Find the German paragraph that each German question was asked about.
source:
  files:
    qa:
      url: https://raw.githubusercontent.com/google-deepmind/xquad/7d30520c717524000f0d9d2f9c10a069acd9d285/xquad.de.json
      sha256: 990b5d746746ed65ed4702ea5f35f99ffa4e2f1c390c07d003642acd937916f9
  pairs: {rows: "data[].paragraphs[].qas[]", query: question, document: context}
  credit: XQuAD, by Artetxe, Ruder and Yogatama 2020 (CC BY-SA 4.0).
  cut: {select: first, fill: first, repeated_queries: drop, negatives: drop}
subsets:
  bm25:
    recipe:
      engine: bm25s
      variant: lucene
      k1: 1.5
      b: 0.75
      tokenizer: unicode
      stemmer: german
      padded: false
      ties: corpus
      versions: {bm25s: '0.3.17', regex: '2026.12.23', pystemmer: '3.0.0'}
      normalize: false
counts: {queries: 200, documents: 240, positive_qrels: 200}
positives_per_query: {mean: 1, min: 1, median: 1, max: 1, multi_positive_queries: 0}
mean_chars: {query: 66.34, document: 894.07}
profiles:
  bm25: {ndcg@10: 0.9544, hit@10: 0.9950, recall@100: 1.0000, ceiling_ndcg@10: 1.0000}
  dense: {ndcg@10: 0.8910, hit@10: 0.9800, recall@100: 1.0000, ceiling_ndcg@10: 1.0000}
  reranking_hybrid: {ndcg@10: 0.9529, hit@10: 1.0000, recall@100: 1.0000, ceiling_ndcg@10: 1.0000, safeguard_rows: 0}
examples:
- {query_id: q58d9592f87ea7947, document_id: dbe3dfb831840dc90}
- {query_id: qe02222a77ec471fd, document_id: d7c285e90b65cc649}
- {query_id: q33ae6274f8a9b853, document_id: da3488615a71d0d63}
