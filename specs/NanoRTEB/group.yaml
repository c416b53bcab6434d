# yaml-language-server: $schema=../../schemas/group.schema.json
spec_version: 2
name: NanoRTEB
language: en
description: "English tasks from fields where retrieval is put to work: law, finance, medicine and code."
data: {hub: hakari-bench/NanoRTEB}
recall: pooled
subsets:
  bm25:
    depth: 500
    recipe: {engine: bm25s, variant: robertson, k1: 1.5, b: 0.75, tokenizer: english, normalize: false}
  dense:
    table: harrier_oss_v1_270m
    depth: 500
    recipe:
      engine: dense
      model: microsoft/harrier-oss-v1-270m
      query_prompt_name: web_search_query
      tolerance: 0.01
      document_prompt: ''
      similarity: cosine
  reranking_hybrid:
    depth: 100
    safeguard: true
    recipe: {engine: rrf, of: [bm25, dense], k: 100}
provenance:
  texts: published
  credit: Figures from HAKARI-Bench by Yuichi Tateno (MIT licence). The texts and relevance labels are the work of the sources listed for each task.
