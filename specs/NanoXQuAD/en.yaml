# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: en
language: en
family: Reading comprehension
description: Find the English paragraph that each English question was asked about.
source:
  files:
    qa:
      url: https://raw.githubusercontent.com/google-deepmind/xquad/7d30520c717524000f0d9d2f9c10a069acd9d285/xquad.en.json
      sha256: e4c57d1c9143aaa1c5d265ba5987a65f4e69528d2a98f29d6e75019b10344f29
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
      stemmer: english
      padded: false
      ties: corpus
      versions: {bm25s: '0.3.17', regex: '2026.12.23', pystemmer: '3.0.0'}
      normalize: false
counts: {queries: 200, documents: 240, positive_qrels: 200}
positives_per_query: {mean: 1, min: 1, median: 1, max: 1, multi_positive_queries: 0}
mean_chars: {query: 59.94, document: 784.83}
profiles:
  bm25: {ndcg@10: 0.9735, hit@10: 1.0000, recall@100: 1.0000, ceiling_ndcg@10: 1.0000}
  dense: {ndcg@10: 0.9204, hit@10: 0.9750, recall@100: 0.9950, ceiling_ndcg@10: 1.0000}
  reranking_hybrid: {ndcg@10: 0.9697, hit@10: 0.9950, recall@100: 1.0000, ceiling_ndcg@10: 1.0000, safeguard_rows: 0}
examples:
- {query_id: q7166ae91a7b29355, document_id: db53b1369c571e16d}
- {query_id: qad37385f994993c6, document_id: d9124277b2b676eb3}
- {query_id: q4d4d935b994acca2, document_id: dc6c943ad8d937131}
