spec_version: 1
name: squad
description: Questions on paragraphs.
source:
  files:
    raw: {path: ../../raw/squad.json, sha256: 7199b28418d3dcf27c0a1a30743ee69887a694205cf349ecdbec8d8367b683ae}
  layout: squad
counts: {queries: 12, documents: 30, positive_qrels: 12}
positives_per_query: {mean: 1, min: 1, median: 1, max: 1, multi_positive_queries: 0}
mean_chars: {query: 29.17, document: 52.77}
profiles:
  bm25: {ndcg@10: 0.8661, hit@10: 1.0000, recall@100: 1.0000, ceiling_ndcg@10: 1.0000}
hashes:
  corpus: sha256:2e07ea4dff301ae1f7cb836b8a3dae651ed104a0eafd7b0e396ea12da1b70398
  queries: sha256:1f5c4e387a990498cd208fbe2c62186b5e7b292f552c2e6c04df3bdc0f4890a1
  qrels: sha256:67b636d50a6619fb61f51860627ecde190a91c0c216bd932ec4fc1bde8d95c3c
provenance: {texts: model-written, cut: {source: squad.json, format: squad, max_queries: 200, max_documents: 10000, dropped: {repeated_queries: 2}, hashes: {corpus: "sha256:2e07ea4dff301ae1f7cb836b8a3dae651ed104a0eafd7b0e396ea12da1b70398", queries: "sha256:1f5c4e387a990498cd208fbe2c62186b5e7b292f552c2e6c04df3bdc0f4890a1", qrels: "sha256:67b636d50a6619fb61f51860627ecde190a91c0c216bd932ec4fc1bde8d95c3c"}}}
