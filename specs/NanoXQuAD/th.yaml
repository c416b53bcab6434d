# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: th
language: th
family: Reading comprehension
description: Find the Thai paragraph that each Thai question was asked about.
source:
  files:
    qa:
      url: https://raw.githubusercontent.com/google-deepmind/xquad/7d30520c717524000f0d9d2f9c10a069acd9d285/xquad.th.json
      sha256: 5cdda11d0e1e075f7872abf4e6ae830388ce7f617964d542308e9ae4257e0f43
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
      tokenizer: newmm
      padded: false
      ties: corpus
      versions: {bm25s: '0.3.17', pythainlp: '5.3.4'}
      normalize: false
counts: {queries: 200, documents: 240, positive_qrels: 200}
positives_per_query: {mean: 1, min: 1, median: 1, max: 1, multi_positive_queries: 0}
mean_chars: {query: 54.18, document: 736.76}
profiles:
  bm25: {ndcg@10: 0.9835, hit@10: 1.0000, recall@100: 1.0000, ceiling_ndcg@10: 1.0000}
  dense: {ndcg@10: 0.8108, hit@10: 0.9400, recall@100: 1.0000, ceiling_ndcg@10: 1.0000}
  reranking_hybrid: {ndcg@10: 0.9319, hit@10: 0.9950, recall@100: 1.0000, ceiling_ndcg@10: 1.0000, safeguard_rows: 0}
examples:
- {query_id: qd436093e6d6d473b, document_id: d892ff742d499329d}
- {query_id: q9c7e3df07e9d2fff, document_id: d69bdec22228632ea}
- {query_id: qc2325d1ecbd58b0b, document_id: dddaae634f29ae199}
