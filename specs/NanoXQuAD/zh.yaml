# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: zh
language: zh
family: Reading comprehension
description: Find the Chinese paragraph that each Chinese question was asked about.
source:
  files:
    qa:
      url: https://raw.githubusercontent.com/google-deepmind/xquad/7d30520c717524000f0d9d2f9c10a069acd9d285/xquad.zh.json
      sha256: 691d0b3359bc6b8faa8de931dfdfe21d50a65861ae348e32a0d1a0190b0c8835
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
      tokenizer: jieba
      padded: false
      ties: corpus
      versions: {bm25s: '0.3.17', jieba: '0.42.1'}
      normalize: false
counts: {queries: 200, documents: 240, positive_qrels: 200}
positives_per_query: {mean: 1, min: 1, median: 1, max: 1, multi_positive_queries: 0}
mean_chars: {query: 18.50, document: 252.40}
profiles:
  bm25: {ndcg@10: 0.9729, hit@10: 1.0000, recall@100: 1.0000, ceiling_ndcg@10: 1.0000}
  dense: {ndcg@10: 0.8618, hit@10: 0.9700, recall@100: 1.0000, ceiling_ndcg@10: 1.0000}
  reranking_hybrid: {ndcg@10: 0.9483, hit@10: 1.0000, recall@100: 1.0000, ceiling_ndcg@10: 1.0000, safeguard_rows: 0}
examples:
- {query_id: q670deb87462e3b2c, document_id: d260296bd7a7f96a6}
- {query_id: q8b493128e8680a30, document_id: d9d4e6fd7d0c90876}
- {query_id: qfe223c515a3a0e21, document_id: d0c6edaa2e0a254c4}
