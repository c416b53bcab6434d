# yaml-language-server: $schema=../../schemas/group.schema.json
spec_version: 1
name: NanoBEIR-ko
collection: MNanoBEIR
language: ko
data: {hub: hakari-bench/NanoBEIR-ko}
recall: pooled
subsets:
  bm25:
    depth: 500
    recipe:
      engine: bm25s
      variant: robertson
      k1: 1.5
      b: 0.75
      tokenizer: kiwi
      versions: {kiwipiepy: '0.23.1'}
  dense:
    table: harrier_oss_v1_270m
    depth: 500
    recipe: {engine: dense, model: microsoft/harrier-oss-v1-270m, query_prompt_name: web_search_query}
  reranking_hybrid:
    depth: 100
    safeguard: true
    recipe: {engine: rrf, of: [bm25, dense], k: 100}
provenance:
  texts: published
  credit: Figures from HAKARI-Bench by Yuichi Tateno (MIT licence). The texts and relevance labels are the work of the sources listed for each task.
