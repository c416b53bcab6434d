spec_version: 1
name: thai
description: Thai with Latin words and punctuation.
language: th
subsets:
  bm25:
    recipe: {engine: bm25s, variant: lucene, tokenizer: newmm, padded: false, ties: corpus}
source:
  files:
    raw: {path: ../../raw/thai, sha256: 4cf52f0c08e8361e78121b37733d45d890259d8c5609f9a5369918a8f9690b24}
  layout: beir
counts: {queries: 7, documents: 12, positive_qrels: 7}
positives_per_query: {mean: 1, min: 1, median: 1, max: 1, multi_positive_queries: 0}
mean_chars: {query: 22.43, document: 33.08}
profiles:
  bm25: {ndcg@10: 0.4384, hit@10: 0.8571, recall@100: 1.0000, ceiling_ndcg@10: 1.0000}
hashes:
  corpus: sha256:a2c4d0d50115c5a96983cf9c2ace7f773d53f5e7d1fcecc6fb4517ef9ab316d7
  queries: sha256:ebd078dc94eba32a932f5446900359b84b7685bc5525c57a1fa8da2332009293
  qrels: sha256:944f62367d185662de618433e6d457300c51db0d45ea319851ee2d4677020180
  bm25: sha256:84b24f74e6a24adb2ae09fd0e14e3d19a90b1fa262e55e6fcd289590004cb559
provenance: {texts: model-written, cut: {source: thai, format: beir, max_queries: 200, max_documents: 10000, hashes: {corpus: "sha256:a2c4d0d50115c5a96983cf9c2ace7f773d53f5e7d1fcecc6fb4517ef9ab316d7", queries: "sha256:ebd078dc94eba32a932f5446900359b84b7685bc5525c57a1fa8da2332009293", qrels: "sha256:944f62367d185662de618433e6d457300c51db0d45ea319851ee2d4677020180"}}}
