# yaml-language-server: $schema=../../schemas/group.schema.json
spec_version: 2
name: NanoSample
language: en
description: >-
  Three small tasks in English and Thai that ship with their data, so that every check runs on a fresh machine.
  They show how a group is declared; they are too small to rank models.
licence: MIT
data: {path: data}
recall: pooled
subsets:
  bm25:
    depth: 100
    recipe: {engine: pyserini, k1: 0.9, b: 0.4, normalize: false}  # Lucene's analyzer for each task's language
  dense:
    depth: 100
    recipe:
      engine: dense
      model: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
      revision: e8f8c211226b894fcb81acc59f3b34ba3efd5f42
      query_prompt: ''
      document_prompt: ''
      similarity: cosine
  reranking_hybrid:
    depth: 20
    safeguard: true
    recipe: {engine: rrf, of: [bm25, dense], k: 100}
claims:
- {profile: dense, leads: ndcg@10}
prose:
  interpretation: >-
    Fusion does not always help. The dense model scores {{ profiles.dense.ndcg }} nDCG@10, and fusing it with BM25, at
    {{ profiles.bm25.ndcg }}, gives {{ profiles.reranking_hybrid.ndcg }}.
provenance:
  texts: model-written
  credit: A language model wrote the documents, the queries and the relevance labels.
