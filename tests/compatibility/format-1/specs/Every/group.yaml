# Every key of format 1, on a model-written sample.
spec_version: 1
name: Every
collection: Formats
language: en
description: "A group of {{ totals.tasks }} tasks."
licence: MIT
data: {path: data, hub: owner/Every, revision: v1}
recall: pooled
exclude_self_matches: false
subsets:
  bm25:
    label: Lexical
    table: lexical
    depth: 10
    recipe:
      engine: bm25s
      variant: lucene
      k1: 1.5
      b: 0.75
      tokenizer: unicode
      stemmer: english
      ties: corpus
      pyserini_tolerance: 0.03
      tolerance: 0.0001
      versions: {bm25s: 0.3.17}
totals: {tasks: 2, queries: 8, documents: 32, positive_qrels: 16}
profiles:
  bm25: {ndcg@10: 0.6022, hit@10: 1.0000}
prose:
  overview: Opens the page.
  measures: What it measures.
  shape: Its shape.
  profiles: {bm25: "BM25 scores {{ profiles.bm25.ndcg }}."}
  interpretation: How to read it.
  training: What to train on.
provenance: {texts: model-written, credit: A language model wrote the texts and labels.}
