spec_version: 1
name: full
language: en-GB
family: Fact retrieval
description: A task with every key.
licence: MIT
recall: per_query
exclude_self_matches: true
subsets:
  lucene:
    depth: 10
    short_lists: true
    recipe: {engine: pyserini, analyzer: en, k1: 0.9, b: 0.4}
  dense:
    depth: 10
    recipe:
      engine: dense
      model: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
      revision: e8f8c211226b894fcb81acc59f3b34ba3efd5f42
      query_prompt: "query: "
      document_prompt: "passage: "
      max_length: 64
      similarity: cosine
      precision: float32
  hybrid:
    depth: 2
    safeguard: true
    safeguard_seed: 7
    recipe: {engine: rrf, of: [bm25, dense], k: 60}
counts: {queries: 4, documents: 16, positive_qrels: 8, judgments: 9}
positives_per_query: {mean: 2, min: 2, median: 2, max: 2, multi_positive_queries: 4}
mean_chars: {query: 26.00, document: 146.75}
profiles:
  bm25: {ndcg@10: 0.6022, hit@10: 1.0000, recall@100: 0.7500, ceiling_ndcg@10: 0.8066}
  lucene: {ndcg@10: 0.5000, hit@10: 0.5000, recall@100: 0.5000, ceiling_ndcg@10: 0.5000}
  dense: {ndcg@10: 0.9693, hit@10: 1.0000, recall@100: 1.0000, ceiling_ndcg@10: 1.0000}
  hybrid: {ndcg@10: 0.7500, hit@10: 1.0000, recall@100: 0.7500, ceiling_ndcg@10: 0.8066, safeguard_rows: 0}
hashes:
  corpus: sha256:20f99e1cec016e22386b09fbafea98561c828ec5838e05bb7fa1a5ba69dd7ba5
  queries: sha256:538ce771eab7279a02528d64165f96d3e04773a1e65d15f4191bfdb3c8ed2567
  qrels: sha256:f82165aefe467b0fd3b4ef09e648118b7b84ec69bde2c45a46af214ae1be32e9
  bm25: sha256:fbf43af6b3b8434cfbffbd054cf84c753aded060dde13f115fce1b0f4a217a1f
  lucene: sha256:f109375e01bcd467d284a63103e47d3cbb663fcc74452b4d600b911efc7f8494
  dense: sha256:9a3ef304cb699c4a718226f47db0d81a508762a1bb23888f19103ea49f6ff8da
  hybrid: sha256:8e9221f66f6843f7bafe5e3459c9bfce52aec49e19db20b6b244ff009f95080c
claims:
- {profile: dense, leads: recall@100, over: [hybrid], ties: true}
waivers:
- {rule: unmatched-figure, reason: The number is an example.}
prose:
  overview: A paper might report 0.1234.
  original_data: Short facts.
  data_profile: "{{ counts.queries }} queries."
  profiles: {dense: Matches by meaning.}
  metrics: Read nDCG first.
  relevance: A positive gives the fact.
  failure_modes: Near misses.
  training_data: Questions with passages.
  improvements: Hard negatives.
examples:
- {query_id: q01, document_id: d052, query: "health problems from a long stay on a space station", document: "Without the usual load on thei", query_truncated: false, document_truncated: true}
training:
  original_train_split: unavailable
  evaluation_split: test
  multi_positive_training: multi_positive_objective
  leakage_note: Keep these texts out of training data.
  useful_data: [Science questions]
  audits:
  - files:
    - name: train.txt
      hash: sha256:2986dfa240ec2a34430c0903a2132d164a8b4a5db77503f884d5ca4b38b24b64
      rows: 1
    queries_found: 0
    positives_found: 0
references:
- {title: A source, url: "https://example.org/source", year: 2026, doi: 10.0000/example, paper: true}
provenance:
  cut: {source: en_science, format: tables, max_queries: 4, max_documents: 20, seed: 1, dropped: {queries_over_limit: 20}}
