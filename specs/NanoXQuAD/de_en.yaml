# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: de_en
version: 2
language: de
document_language: en
family: Cross-lingual retrieval
description: Find the English paragraph that each German question was asked about.
source:
  files:
    de:
      url: https://raw.githubusercontent.com/google-deepmind/xquad/7d30520c717524000f0d9d2f9c10a069acd9d285/xquad.de.json
      sha256: 990b5d746746ed65ed4702ea5f35f99ffa4e2f1c390c07d003642acd937916f9
    en:
      url: https://raw.githubusercontent.com/google-deepmind/xquad/7d30520c717524000f0d9d2f9c10a069acd9d285/xquad.en.json
      sha256: e4c57d1c9143aaa1c5d265ba5987a65f4e69528d2a98f29d6e75019b10344f29
  queries: {from: de, rows: "data[].paragraphs[].qas[]", id: id, text: question}
  corpus: {from: en, rows: "data[].paragraphs[]", id: "{{ context | sha256 }}", text: context}
  qrels: {from: en, rows: "data[].paragraphs[].qas[]", query: id, document: "{{ context | sha256 }}"}
  credit: XQuAD, by Artetxe, Ruder and Yogatama 2020 (CC BY-SA 4.0).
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
mean_chars: {query: 67.56, document: 784.83}
profiles:
  bm25: {ndcg@10: 0.5544, hit@10: 0.6450, recall@100: 0.7250, ceiling_ndcg@10: 0.7650}
  dense: {ndcg@10: 0.8441, hit@10: 0.9450, recall@100: 1.0000, ceiling_ndcg@10: 1.0000}
  reranking_hybrid: {ndcg@10: 0.7022, hit@10: 0.8200, recall@100: 0.9900, ceiling_ndcg@10: 0.9900, safeguard_rows: 2}
examples:
- {query_id: 56d9992fdc89441400fdb59c, document_id: f5844a8881e6fc71cf049da8122a6d7ad6c490882b6b4aa94e396cae86fecdf9}
- {query_id: 572651f9f1498d1400e8dbee, document_id: 66f13e75fb57be5edf337ea137c12e80b4c5dab49e3f327436d446fe5d2181cb}
- {query_id: 57273f27dd62a815002e9a0d, document_id: 0cc7e2c8f48dd8eb5da78eae4279e3cb7bc3980e313b32559504f281abc13c99}
